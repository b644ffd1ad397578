"""Storage for a brain whose config gets one entry an event, each calling the dispatcher."""

from abc import ABC, abstractmethod

from rhachet_domain import BrainHook
from rhachet_runtime import LAUNCHER, Json

from ._files import Files
from ._json_document import JsonSyntax
from ._manifest import manifest_text, parse_manifest
from ._table import Entry, HookTable

# What the dispatcher makes of each answer, on a brain that cannot ask.
DISPATCHED_VERDICTS = {
    "deny": "blocks",
    "ask": "blocks, and says why",
    "allow": "no effect",
    "updatedInput": "rewrites the call",
    "context before a tool": "arrives with the result",
    "block after a tool": "the model sees the reason",
    "block a prompt": "drops the prompt",
    "block a stop": "continues, up to 8 times a prompt",
    "systemMessage": "shown",
}


def dispatch_command(
    manifest: str, *, search_upward: bool = False, otherwise: str = "exit 1"
) -> str:
    """The command of an entry. If it cannot dispatch, it says why on stderr and runs `otherwise`.

    With `search_upward` it works from a subfolder too. Without, it holds no `$`.
    """
    climb = f'until [ -f {LAUNCHER} ] || [ "$PWD" = / ]; do cd .. || break; done; '
    return (
        f"{climb if search_upward else ''}if [ -f {LAUNCHER} ]; "
        f"then sh {LAUNCHER} dispatch {manifest}; "
        f'else echo "{LAUNCHER} is missing, so hooks are off" >&2; false; fi || {otherwise}'
    )


class DispatchedStorage(ABC):
    """The hooks are in `manifest`; `config` gets only the entries."""

    config: str
    manifest: str
    dialect: str  # the name of the module that translates each firing
    syntax = JsonSyntax()

    @abstractmethod
    def groups(self, hooks: list[BrainHook]) -> dict[str, Json]:
        """The group that these hooks need on each of the brain's events, with one handler."""

    def table(self, files: Files) -> HookTable:
        """Extend this to refuse more of what the brain rejects."""
        return HookTable(files.json(self.config, self.syntax))

    def read(self, files: Files) -> list[BrainHook]:
        self.table(files)
        text = files.text(self.manifest)
        return [] if text is None else parse_manifest(text, self.manifest)

    def write(self, files: Files, hooks: list[BrainHook]) -> None:
        table = self.table(files)
        wanted = self.groups(hooks) if hooks else {}
        stale = []
        for entry in [each for each in table.entries() if self.is_ours(each)]:
            if entry.event in wanted and _update(entry, wanted[entry.event]):
                del wanted[entry.event]
            else:
                stale.append(entry)
        for event, group in wanted.items():
            table.add_group(event, group)
        table.remove(stale)
        files.put_generated(
            self.manifest, manifest_text(self.dialect, hooks) + "\n" if hooks else None
        )
        files.put(self.config, table.document)

    def is_ours(self, entry: Entry) -> bool:
        return f"{LAUNCHER} dispatch {self.manifest}" in entry.command


def _update(entry: Entry, group: Json) -> bool:
    """Edit in place, unless that would change the matcher of someone else's handler."""
    if entry.matcher != group.get("matcher", ""):
        if len(entry.group.value["hooks"]) > 1:
            return False
        entry.group.assign({**group, "hooks": entry.group.value["hooks"]})
    entry.handler.assign(group["hooks"][0])
    return True
