"""The hooks, inside the plugin file that passes opencode's events on."""

import re
from pathlib import Path

from rhachet_domain import BrainHook, ConfigError
from rhachet_runtime import PROTOCOL_EVENTS
from rhachet_store import Files, manifest_text, parse_manifest, tool_matcher

from . import dialect

PLUGIN = ".opencode/plugin/rhachet-hooks.ts"

_DECLARATION = "\nconst manifest = "
_NAMES: dict[str, tuple[str, ...]] = {"apply_patch": ("Write", "Edit")}
_NAMES |= {native: (tool.name,) for native, tool in dialect.TOOLS.items()}


class PluginStorage:
    def read(self, files: Files) -> list[BrainHook]:
        found = embedded_manifest(files)
        return parse_manifest(found[0], PLUGIN, first_line=found[1]) if found else []

    def write(self, files: Files, hooks: list[BrainHook]) -> None:
        glue = Path(__file__).with_name("plugin.ts").read_text("utf-8")
        manifest = manifest_text(dialect.__name__, hooks, triggers=_triggers(hooks))
        text = glue.replace(_DECLARATION + "{}", _DECLARATION + manifest)
        files.put_generated(PLUGIN, text if hooks else None)


def embedded_manifest(files: Files) -> tuple[str, int] | None:
    """The list's JSON and the line on which it starts; None if there is no plugin."""
    text = files.text(PLUGIN)
    if not text:
        return None
    found = re.search(_DECLARATION + r"(\{.*?\n\})", text, re.DOTALL)
    if not found:
        cause = "it has no list of hooks, so another tool wrote it or it is damaged"
        hint = "rename it, or delete it, then run `rhachet init --hooks`"
        raise ConfigError(cause, hint=hint, where=PLUGIN)
    return found[1], text.count("\n", 0, found.start(1)) + 1


def _triggers(hooks: list[BrainHook]) -> dict[str, str]:
    """For each moment that needs the dispatcher, a pattern for the tool's name."""
    triggers = {}
    for moment in PROTOCOL_EVENTS:
        # Stop hooks need to see each prompt, to count continuations from it.
        served = [
            h for h in hooks if h.moment == moment or (h.event, moment) == ("onStop", "onTalk")
        ]
        pattern = tool_matcher(served, _NAMES, mcp_prefix="") if "." in moment else ".*"
        if served and pattern:
            triggers[moment] = pattern
    return triggers
