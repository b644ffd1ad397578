"""Shell text to a tree-sitter-bash syntax tree."""

from __future__ import annotations

import sys

from tree_sitter import Language, Node, Parser

from .mend import Mended

# No line break belongs directly in one of these.
_ONE_LINE = (
    *("command", "declaration_command", "unset_command", "variable_assignments"),
    *("file_redirect", "redirected_statement"),
)
_REPAIRS = 8


def parse(source: str) -> tuple[Node, bool]:
    """The tree, and whether all of `source` was well formed."""
    mended = Mended(source)
    text = bytearray(mended.text.encode("utf-8", "replace") + b"\n")
    parser = Parser(_bash())
    for _ in range(_REPAIRS):
        root = parser.parse(bytes(text)).root_node
        if not _separate_lines(root, text):
            return root, not (mended.unclosed or root.has_error)
    return root, False


def text_of(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _separate_lines(root: Node, text: bytearray) -> bool:
    """Put `;` for each line break that the grammar read as a blank, as it may after a pipeline."""
    changed = False
    pending = [root] if text.count(b"\n") > 1 else []
    while pending:
        node = pending.pop()
        if text.find(b"\n", node.start_byte, node.end_byte) < 0:
            continue
        children = node.children
        pending += children
        if node.type in _ONE_LINE:
            for index in range(1, len(children)):
                at = text.find(b"\n", children[index - 1].end_byte, children[index].start_byte)
                if at >= 0:
                    text[at] = ord(";")
                    changed = True
    return changed


def _bash() -> Language:
    """Load the grammar, putting off its import of `importlib.resources`.

    That import costs as much as starting Python, and serves only the highlighting queries.
    """
    name = "importlib.resources"
    put_off = name not in sys.modules and "tree_sitter_bash" not in sys.modules
    if put_off:
        sys.modules[name] = type(sys)(name)
        vars(sys.modules[name])["files"] = _files
    try:
        import tree_sitter_bash
    except ImportError:
        if not put_off:
            raise
    finally:
        if put_off:
            del sys.modules[name]
    import tree_sitter_bash  # a release that wants more than `files` gets the real module

    return Language(tree_sitter_bash.language())


def _files(package: str) -> object:
    from importlib.resources import files

    return files(package)
