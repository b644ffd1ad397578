from collections.abc import Mapping
from typing import TYPE_CHECKING

from rhachet_domain import Finding, ShellCall
from rhachet_store import DispatchedAdapter

from ._doctor import diagnose
from ._profile import PROFILE
from ._storage import GeminiStorage

if TYPE_CHECKING:
    from rhachet_probe import LiveDriver


class GeminiAdapter(DispatchedAdapter):
    slug = "gemini"
    profile = PROFILE
    storage = GeminiStorage()

    def boot_calls(self) -> list[ShellCall]:
        prompt = {**self.boot_event(), "hook_event_name": "BeforeAgent", "prompt": "hello"}
        return super().boot_calls() + self.calls("BeforeAgent", prompt)

    def diagnose(self, env: Mapping[str, str], program: str | None) -> list[Finding]:
        return diagnose(self.root, env, program)

    def live_driver(self) -> "LiveDriver":
        from ._driver import GeminiDriver

        return GeminiDriver()
