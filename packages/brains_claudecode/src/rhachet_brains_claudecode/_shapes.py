"""The shapes of common settings. Any other value makes Claude Code ignore the whole file."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from rhachet_store import JsonNode


class _Rule(NamedTuple):
    wanted: str
    holds: Callable[[Any], bool]


# A list gives the shape of each item. An object gives that of each known key, and `*` the rest.
Shape: TypeAlias = _Rule | list["Shape"] | dict[str, "Shape"]


def _one_of(*values: str) -> _Rule:
    return _Rule("one of " + ", ".join(f'"{each}"' for each in values), lambda it: it in values)


def _all(shape: Shape, keys: str) -> dict[str, Shape]:
    return dict.fromkeys(keys.split(), shape)


OBJECT = _Rule("an object", lambda it: isinstance(it, dict))
LIST = _Rule("a list", lambda it: isinstance(it, list))
_TEXT = _Rule("a string", lambda it: isinstance(it, str))
_SWITCH = _Rule("true or false", lambda it: isinstance(it, bool))
_COUNT = _Rule(
    "a whole number above zero", lambda it: type(it) in (int, float) and it > 0 and it % 1 == 0
)
_COMMAND = _Rule(
    'an object with "type": "command" and a "command" string',
    lambda it: OBJECT.holds(it) and it.get("type") == "command" and _TEXT.holds(it.get("command")),
)

SETTINGS_SHAPE: Shape = {
    **_all(_TEXT, "$schema agent apiKeyHelper language model outputStyle plansDirectory"),
    **_all(_SWITCH, "alwaysThinkingEnabled autoMemoryEnabled disableAllHooks fastMode"),
    **_all(_SWITCH, "enableAllProjectMcpServers includeCoAuthoredBy includeGitInstructions"),
    **_all(_SWITCH, "respectGitignore showTurnDuration spinnerTipsEnabled"),
    **_all(LIST, "availableModels claudeMdExcludes companyAnnouncements"),
    **_all(OBJECT, "env pluginConfigs skillOverrides spinnerVerbs worktree"),
    **_all(_COMMAND, "fileSuggestion statusLine"),
    "attribution": _Rule("true, false or an object", lambda it: isinstance(it, bool | dict)),
    "cleanupPeriodDays": _COUNT,
    "enabledPlugins": {"*": _Rule("true, false or a list", lambda it: isinstance(it, bool | list))},
    "permissions": {
        **_all(LIST, "allow ask deny"),
        "additionalDirectories": [_TEXT],
        "defaultMode": _one_of(
            "acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"
        ),
        "disableBypassPermissionsMode": _one_of("disable"),
    },
    "sandbox": {
        **_all(_SWITCH, "allowUnsandboxedCommands autoAllowBashIfSandboxed enabled"),
        **_all(OBJECT, "filesystem network"),
        "excludedCommands": LIST,
    },
}
GROUP_SHAPE: Shape = {"matcher": _TEXT, "hooks": LIST}
HANDLER_SHAPE: Shape = {
    **_all(_TEXT, "if statusMessage"),
    **_all(_SWITCH, "async once"),
    "args": LIST,
}


def misfit(node: JsonNode, shape: Shape, name: str) -> tuple[JsonNode, str] | None:
    """The first value that is not of its shape, and the cause."""
    rule = shape if isinstance(shape, _Rule) else LIST if isinstance(shape, list) else OBJECT
    if not rule.holds(node.value):
        return node, f"{name} must be {rule.wanted}"
    parts: list[tuple[JsonNode | None, Shape, str]] = []
    if isinstance(shape, list):
        parts = [(item, shape[0], f"each item of {name}") for item in node.children()]
    elif isinstance(shape, dict):
        known = [key for key in node.value if key in shape or "*" in shape]
        parts = [(node.get(key), shape.get(key) or shape["*"], f'"{key}"') for key in known]
    for part, inner, label in parts:
        if part and (found := misfit(part, inner, label)):
            return found
    return None
