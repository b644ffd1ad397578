import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rhachet_domain import BrainHook, Finding, HandWrittenHook, ShellCall
from rhachet_store import Files, HookDao

from ._doctor import diagnose
from ._entries import is_ours
from ._hand_written import hand_written
from ._profile import PROFILE, SETTINGS
from ._settings import open_settings
from ._storage import SettingsStorage

if TYPE_CHECKING:
    from rhachet_probe import LiveDriver


class ClaudeCodeAdapter:
    slug = "claudecode"
    profile = PROFILE

    def __init__(self, root: Path) -> None:
        self._root = root.absolute()
        self._storage = SettingsStorage()
        self.dao = HookDao(root, self._storage)

    def detect(self) -> bool:
        return (self._root / SETTINGS).exists()

    def boot_calls(self) -> list[ShellCall]:
        root = str(self._root)
        event = {
            "hook_event_name": "SessionStart",
            "session_id": "1",
            "cwd": root,
            "source": "startup",
        }
        return [
            ShellCall(entry.command, json.dumps(event), {"CLAUDE_PROJECT_DIR": root})
            for entry in open_settings(Files(self._root)).entries()
            if entry.event == "SessionStart" and is_ours(entry)
        ]

    def hand_written(self) -> list[HandWrittenHook]:
        return hand_written(self._root)

    def adopt(self, hooks: list[BrainHook]) -> None:
        with self.dao.batch():
            for hook in hooks:
                self._storage.adopted[hook.moment, hook.command] = hook.ref
                self.dao.set.upsert(hook)

    def diagnose(self, env: Mapping[str, str], program: str | None) -> list[Finding]:
        return diagnose(self._root, env, program)

    def live_driver(self) -> "LiveDriver":
        from ._driver import ClaudeCodeDriver

        return ClaudeCodeDriver()
