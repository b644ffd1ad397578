from collections.abc import Mapping
from typing import TYPE_CHECKING

from rhachet_domain import Finding
from rhachet_store import DispatchedAdapter

from ._profile import PROFILE
from ._storage import CodexStorage

if TYPE_CHECKING:
    from rhachet_probe import LiveDriver


class CodexAdapter(DispatchedAdapter):
    slug = "codex"
    profile = PROFILE
    storage = CodexStorage()

    def detect(self) -> bool:
        return (self.root / ".codex").is_dir()

    def diagnose(self, env: Mapping[str, str], program: str | None) -> list[Finding]:
        from ._doctor import diagnose

        return diagnose(self.root, self.storage, env, program)

    def live_driver(self) -> "LiveDriver":
        from ._driver import CodexDriver

        return CodexDriver()
