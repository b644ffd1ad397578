"""The shapes of common settings. Any other value makes Claude Code ignore the whole file."""

from rhachet_store import JsonShape


def _one_of(*values: str) -> JsonShape:
    return "one of " + ", ".join(f'"{each}"' for each in values), lambda it: it in values


def _all(shape: JsonShape, keys: str) -> dict[str, JsonShape]:
    return dict.fromkeys(keys.split(), shape)


def _is_count(it: object) -> bool:
    return isinstance(it, int | float) and not isinstance(it, bool) and it > 0 and it % 1 == 0


def _is_command(it: object) -> bool:
    return isinstance(it, dict) and it.get("type") == "command" and type(it.get("command")) is str


_COMMAND = ('an object with "type": "command" and a "command" string', _is_command)

SETTINGS_SHAPE: JsonShape = {
    **_all(str, "$schema agent apiKeyHelper language model outputStyle plansDirectory"),
    **_all(bool, "alwaysThinkingEnabled autoMemoryEnabled disableAllHooks fastMode"),
    **_all(bool, "enableAllProjectMcpServers includeCoAuthoredBy includeGitInstructions"),
    **_all(bool, "respectGitignore showTurnDuration spinnerTipsEnabled"),
    **_all(list, "availableModels claudeMdExcludes companyAnnouncements"),
    **_all(dict, "env pluginConfigs skillOverrides spinnerVerbs worktree"),
    **_all(_COMMAND, "fileSuggestion statusLine"),
    "attribution": bool | dict,
    "cleanupPeriodDays": ("a whole number above zero", _is_count),
    "enabledPlugins": {"*": bool | list},
    "permissions": {
        **_all(list, "allow ask deny"),
        "additionalDirectories": [str],
        "defaultMode": _one_of(
            "acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"
        ),
        "disableBypassPermissionsMode": _one_of("disable"),
    },
    "sandbox": {
        **_all(bool, "allowUnsandboxedCommands autoAllowBashIfSandboxed enabled"),
        **_all(dict, "filesystem network"),
        "excludedCommands": list,
    },
}
GROUP_SHAPE: JsonShape = {"matcher": str, "hooks": list}
HANDLER_SHAPE: JsonShape = {
    **_all(str, "if statusMessage"),
    **_all(bool, "async once"),
    "args": list,
}
