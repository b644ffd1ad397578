"""Tries hooks on a real coding agent, against a scripted model on loopback."""

from ._behaviours import BEHAVIOURS, CORE_BEHAVIOURS, Behaviour
from ._driver import ABILITIES, Launch, LiveDriver, OffersDriver, Reply, Request, Setup, Step
from ._probe import Probe
from ._sandbox import Sandbox
from ._session import Session, run_session

__all__ = [
    "ABILITIES",
    "BEHAVIOURS",
    "CORE_BEHAVIOURS",
    "Behaviour",
    "Launch",
    "LiveDriver",
    "OffersDriver",
    "Probe",
    "Reply",
    "Request",
    "Sandbox",
    "Session",
    "Setup",
    "Step",
    "run_session",
]
