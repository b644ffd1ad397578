"""One entry an event in `.codex/hooks.json`, and the hooks in a file beside it."""

from rhachet_domain import BrainHook
from rhachet_runtime import PROTOCOL_EVENTS, Json
from rhachet_store import (
    DispatchedStorage,
    Files,
    HookTable,
    JsonDocument,
    dispatch_command,
    tool_matcher,
)

from . import dialect
from ._checks import check
from ._profile import EXIT_SECONDS, HOOKS, PROFILE
from ._review import review_notes

_DAY_IN_SECONDS = 86_400  # the dispatcher keeps each hook's own timeout
_NAMES: dict[str, tuple[str, ...]] = {"apply_patch": ("Write", "Edit")}
_NAMES |= {native: (tool.name,) for native, tool in dialect.TOOLS.items()}
_NAMES |= {name: (name,) for name in PROFILE.own_tools}
_TAKE_CONTEXT = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")
# Codex drops a failed hook's stderr, but shows a systemMessage. `codex exec` shows neither, and
# only marks the hook as failed, which `suppressOutput` brings about without blocking the tool.
_SAY_OFF = (
    """echo '{"systemMessage": "rhachet is missing or broken, so hooks are off. """
    """Run .agent/bin/rhachet doctor", "suppressOutput": true}'"""
)


class CodexStorage(DispatchedStorage):
    config = HOOKS
    manifest = ".codex/rhachet-hooks.json"
    dialect = dialect.__name__

    def table(self, files: Files) -> HookTable:
        table = super().table(files)
        check(table, files.text(self.config) or "")
        return table

    def groups(self, hooks: list[BrainHook]) -> dict[str, Json]:
        """Codex's approval depends on an entry's text, so only a matcher ever varies."""
        groups: dict[str, Json] = {}
        for moment, event in PROTOCOL_EVENTS.items():
            served = [hook for hook in hooks if hook.moment == moment]
            handler = {
                "type": "command",
                "command": dispatch_command(self.manifest, search_upward=True, otherwise=_SAY_OFF),
                "timeout": EXIT_SECONDS if moment == "onExit" else _DAY_IN_SECONDS,
                **({"additionalContextLimit": 0} if event in _TAKE_CONTEXT else {}),
            }
            if matcher := tool_matcher(served, _NAMES, mcp_prefix="mcp__", lookahead=False):
                groups[event] = {"matcher": matcher, "hooks": [handler]}
            elif served and not moment.startswith("onTool"):
                groups[event] = {"hooks": [handler]}
        return groups

    def write(self, files: Files, hooks: list[BrainHook]) -> None:
        document = files.json(self.config, self.syntax)
        before = HookTable(JsonDocument(self.config, files.text(self.config), self.syntax))
        super().write(files, hooks)
        after = HookTable(JsonDocument(self.config, document.dump() or None, self.syntax))
        files.notes += review_notes(before, after, self.is_ours)
