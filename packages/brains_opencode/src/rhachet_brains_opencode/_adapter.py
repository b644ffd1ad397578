import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rhachet_domain import Finding, ShellCall
from rhachet_runtime import LAUNCHER
from rhachet_store import Files, HookDao

from ._profile import PROFILE
from ._storage import PluginStorage, embedded_manifest

if TYPE_CHECKING:
    from rhachet_probe import LiveDriver

_SWITCHES = ("OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG")


class OpencodeAdapter:
    slug = "opencode"
    profile = PROFILE

    def __init__(self, root: Path) -> None:
        self._root = Path(root).absolute()
        self.dao = HookDao(self._root, PluginStorage())

    def detect(self) -> bool:
        names = (".opencode", "opencode.json", "opencode.jsonc")
        return any((self._root / name).exists() for name in names)

    def boot_calls(self) -> list[ShellCall]:
        found = embedded_manifest(Files(self._root))
        manifest = json.loads(found[0]) if found else {"triggers": {}}
        if "onBoot" not in manifest["triggers"]:
            return []
        event = {
            "event": "onBoot",
            "sessionID": "1",
            "directory": str(self._root),
            "source": "startup",
        }
        return [
            ShellCall(f"sh {LAUNCHER} dispatch -", f"{json.dumps(manifest)}\n{json.dumps(event)}")
        ]

    def diagnose(self, env: Mapping[str, str], program: str | None) -> list[Finding]:
        return [
            Finding("fault", f"{name} is set, so opencode loads no project plugin", "unset it")
            for name in _SWITCHES
            if env.get(name, "").lower() in ("1", "true")
        ]

    def live_driver(self) -> "LiveDriver":
        from ._driver import OpencodeDriver

        return OpencodeDriver()
