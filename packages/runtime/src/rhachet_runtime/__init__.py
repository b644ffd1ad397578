"""What runs each time a hook fires. Standard library only.

A name loads its module on first use, so that a firing pays only for what it calls.
"""

TYPE_CHECKING = False  # importing `typing` would cost a quarter of a Python start
if TYPE_CHECKING:
    from ._entry import main
    from ._files import TEMP_SUFFIX, locked, write_atomic
    from ._filters import KNOWN_TOOLS, Filter
    from ._fire import fire
    from ._hook import answer, read_event
    from ._layout import LAUNCHER, LOCAL, POINTER, find_root, make_local
    from ._patch import patch_calls
    from ._pointer import pointer_text
    from ._protocol import MANIFEST_VERSION, PROTOCOL_EVENTS, Json, shell_prefix, split_prefix
    from ._state import State
    from ._tools import Tool, tool_response
    from ._verdict import Verdict

__all__ = [
    "KNOWN_TOOLS",
    "LAUNCHER",
    "LOCAL",
    "MANIFEST_VERSION",
    "POINTER",
    "PROTOCOL_EVENTS",
    "TEMP_SUFFIX",
    "Filter",
    "Json",
    "State",
    "Tool",
    "Verdict",
    "answer",
    "find_root",
    "fire",
    "locked",
    "main",
    "make_local",
    "patch_calls",
    "pointer_text",
    "read_event",
    "shell_prefix",
    "split_prefix",
    "tool_response",
    "write_atomic",
]

_HOMES = {
    "_entry": "main",
    "_files": "TEMP_SUFFIX locked write_atomic",
    "_filters": "KNOWN_TOOLS Filter",
    "_fire": "fire",
    "_hook": "answer read_event",
    "_layout": "LAUNCHER LOCAL POINTER find_root make_local",
    "_patch": "patch_calls",
    "_pointer": "pointer_text",
    "_protocol": "MANIFEST_VERSION PROTOCOL_EVENTS Json shell_prefix split_prefix",
    "_state": "State",
    "_tools": "Tool tool_response",
    "_verdict": "Verdict",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                value = getattr(__import__(f"{__name__}.{home}", fromlist=[name]), name)
                globals()[name] = value
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
