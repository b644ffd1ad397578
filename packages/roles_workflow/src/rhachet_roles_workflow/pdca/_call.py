"""A tool call, read from an event in which any field may be missing or of the wrong type."""

import os

from rhachet_runtime import Json

from ._toolsets import kind_of

_SOURCE = (
    ".ts .tsx .mts .cts .js .jsx .mjs .cjs .vue .svelte .astro .py .pyi .ipynb .go .rs .java .kt "
    ".kts .scala .c .h .cc .cpp .cxx .hpp .cs .fs .m .mm .swift .rb .php .dart .ex .exs .erl .hs "
    ".ml .clj .lua .pl .r .jl .zig .sh .sql .html .css .scss"
)


class Call:
    def __init__(self, event: Json, root: str) -> None:
        self.tool = _text(event.get("tool_name"))
        self.kind = kind_of(self.tool)
        self.cwd = os.path.join(root, _text(event.get("cwd")))
        arguments = event.get("tool_input")
        self._arguments: Json = arguments if isinstance(arguments, dict) else {}

    def argument(self, name: str) -> str:
        return _text(self._arguments.get(name))

    @property
    def written(self) -> str:
        """The absolute path of the file that this call changes, or ""."""
        path = self.argument("file_path") or self.argument("notebook_path")
        return os.path.join(self.cwd, path) if path and self.kind in ("Write", "Edit") else ""

    @property
    def writes_source(self) -> bool:
        return os.path.splitext(self.written)[1].lower() in _SOURCE.split()

    @property
    def lines_added(self) -> int:
        new = self.argument("content") or self.argument("new_string")
        return len(new.splitlines()) - len(self.argument("old_string").splitlines())


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
