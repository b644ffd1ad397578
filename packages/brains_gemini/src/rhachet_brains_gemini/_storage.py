"""One entry an event in `.gemini/settings.json`, and the hooks in a file beside it."""

from rhachet_domain import BrainHook
from rhachet_runtime import Json
from rhachet_store import (
    DispatchedStorage,
    Files,
    HookTable,
    JsonSyntax,
    dispatch_command,
    tool_matcher,
)

from . import dialect
from ._calls import TOOLS
from ._profile import PROFILE, SETTINGS

ENTRY_NAME = "rhachet"

_DAY_IN_MILLISECONDS = 86_400_000  # the dispatcher keeps each hook's own timeout
_NAMES = {native: (tool.name,) for native, tool in TOOLS.items()}
_NAMES |= {name: (name,) for name in PROFILE.own_tools}
# These events read a matcher, and throw on one that is not text.
_MATCHED = ("SessionStart", "BeforeTool", "AfterTool", "PreCompress", "SessionEnd")
# The dispatcher needs an entry on an event for more than that event's own hooks.
_NEEDED_BY = {
    "SessionStart": {"onBoot"},
    "BeforeModel": {"onBoot"},  # to see compression
    "BeforeAgent": {"onTalk", "onStop", "onBoot"},  # to see a new prompt; to give boot text
    "BeforeTool": {"onTool.before"},
    "AfterTool": {"onTool.after", "onTool.before"},  # to deliver a before hook's context
    "AfterAgent": {"onStop"},
    "PreCompress": {"onCompact"},
    "SessionEnd": {"onExit", "onBoot", "onTool.before"},  # to clear what was kept
}


class GeminiStorage(DispatchedStorage):
    config = SETTINGS
    manifest = ".gemini/rhachet-hooks.json"
    dialect = dialect.__name__
    syntax = JsonSyntax(comments=True)

    def table(self, files: Files) -> HookTable:
        table = super().table(files)
        for entry in table.entries():
            if entry.event in _MATCHED and entry.group.value.get("matcher") not in (None, False):
                hint = f"fix it there; as it is, Gemini CLI runs no {entry.event} hook"
                table.document.expect(entry.group, {"matcher": str}, "a group", hint)
        return table

    def groups(self, hooks: list[BrainHook]) -> dict[str, Json]:
        # Gemini CLI rewrites `$VAR` in its settings, so the command has none.
        handler = {
            "type": "command",
            "name": ENTRY_NAME,
            "command": dispatch_command(self.manifest),
            "timeout": _DAY_IN_MILLISECONDS,
        }
        groups: dict[str, Json] = {}
        for event, moments in _NEEDED_BY.items():
            served = [hook for hook in hooks if hook.moment in moments]
            if event.endswith("Tool"):
                if matcher := tool_matcher(served, _NAMES, mcp_prefix="mcp_"):
                    groups[event] = {"matcher": _widened(matcher), "hooks": [handler]}
            elif served:
                only = {"matcher": "manual"} if event == "PreCompress" else {}
                groups[event] = {**only, "hooks": [handler]}
        return groups


def _widened(matcher: str) -> str:
    """Gemini CLI puts no second `mcp_` before a name, and shortens a long one with `...`."""
    if "mcp_" not in matcher:
        return matcher
    return matcher.replace("mcp_mcp[", "(?:mcp_)?mcp[") + r"|^mcp_.*\.\.\."
