"""Put the probe role into scratch repos, and judge one brain's behaviours there."""

import shutil
from collections.abc import Callable
from pathlib import Path

from rhachet_domain import BrainHooksAdapter, parse_role

from ._behaviours import ROLE_FOLDER, Behaviour
from ._driver import LiveDriver
from ._sandbox import Sandbox
from ._scenarios import Scenario
from ._session import Session, run_session

_ROLE = Path(__file__).with_name("role")


class Probe:
    """Plays each scenario once, in its own sandbox under `folder`."""

    def __init__(
        self,
        adapter_for: Callable[[Path], BrainHooksAdapter],
        driver: LiveDriver,
        program: str,
        folder: Path,
    ) -> None:
        self._adapter_for = adapter_for
        self._driver = driver
        self._program = program
        self._folder = folder
        self._sessions: dict[Scenario, Session] = {}

    def holds(self, behaviour: Behaviour) -> bool:
        session = self.session(behaviour)
        try:
            return behaviour.holds(session)
        except (LookupError, TypeError):  # an event lacked a field of the protocol
            return False

    def session(self, behaviour: Behaviour) -> Session:
        scenario = behaviour.scenario
        if scenario not in self._sessions:
            box = Sandbox(self._folder / str(len(self._sessions)))
            self._furnish(box.repo, scenario)
            self._sessions[scenario] = run_session(
                self._driver,
                self._program,
                box,
                scenario.steps,
                prompt=scenario.prompt,
                agent_steps=scenario.agent_steps,
                start_in=scenario.start_in,
            )
        return self._sessions[scenario]

    def _furnish(self, repo: Path, scenario: Scenario) -> None:
        shutil.copytree(_ROLE, repo / ROLE_FOLDER)
        for folder in ("scripts", "sub", ".probe"):
            (repo / folder).mkdir()
        (repo / ROLE_FOLDER / "x.sh").rename(repo / "scripts/x").chmod(0o755)
        for name in ("old.txt", "denied-old.txt"):
            (repo / name).write_text("one\n")
        if scenario.flag:
            (repo / ".probe" / scenario.flag).touch()
        toml = _ROLE / "role.toml"
        role = parse_role(toml.read_bytes(), repo=".this", slug="probe", path=str(toml))
        dao = self._adapter_for(repo).dao
        with dao.batch():
            for hook in role.hooks:
                dao.set.upsert(hook)
