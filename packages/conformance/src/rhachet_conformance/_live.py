"""The real agent, headless, against the scripted model."""

import inspect
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from rhachet_domain import BrainHooksAdapter
from rhachet_probe import ABILITIES, BEHAVIOURS, Behaviour, OffersDriver, Probe, Sandbox, Session

from ._suite import Suite


def find_agent(adapter: BrainHooksAdapter) -> str:
    """The agent's program. Without it the test is skipped, or fails if `CI` is set."""
    program = shutil.which(adapter.profile.program)
    if program is None:
        reason = (
            f"{adapter.profile.title} is not installed: `{adapter.profile.program}` is not on PATH"
        )
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return os.path.abspath(program)


class LiveContract(Suite):
    @pytest.fixture(scope="class")
    @classmethod
    def probe(cls) -> Iterator[Probe]:
        with Sandbox.temporary() as box:
            adapter = cls.adapter_for(box.repo)
            assert isinstance(adapter, OffersDriver), "the adapter has no live_driver()"
            yield Probe(cls.adapter_for, adapter.live_driver(), find_agent(adapter), box.folder)

    def test_the_agent_is_the_tested_version(self, adapter: BrainHooksAdapter, root: Path) -> None:
        assert Sandbox(root).version_of(find_agent(adapter)) == adapter.profile.version

    @pytest.mark.parametrize("behaviour", BEHAVIOURS, ids=lambda each: each.name)
    def test_behaviour(
        self, adapter: BrainHooksAdapter, probe: Probe, behaviour: Behaviour
    ) -> None:
        assert isinstance(adapter, OffersDriver)
        abilities = adapter.live_driver().abilities
        assert abilities <= ABILITIES
        if behaviour.needs and behaviour.needs not in abilities:
            pytest.skip(f"{adapter.profile.title} lacks the ability {behaviour.needs!r}")
        if reason := self.waived.get(behaviour.name):
            pytest.skip(reason)
        assert probe.holds(behaviour), _account(behaviour, probe.session(behaviour))


def _account(behaviour: Behaviour, session: Session) -> str:
    logs = sorted(session.repo.glob(".probe/*.jsonl"))
    parts = {
        "expected": inspect.getsource(behaviour.holds),
        "steps": "\n".join(map(str, behaviour.scenario.steps)),
        **{f"events of the {log.stem} hook": log.read_text() for log in logs},
        "the model's last request": session.requests[-1].text if session.requests else "none",
        f"the agent's output (exit {session.code})": session.output,
    }
    return "".join(f"\n--- {title}\n{text[-2000:]}" for title, text in parts.items())
