"""The steps that a sub-agent or a skill stands for."""

import re

from .._problem import Problem
from ._call import Call
from ._cycle import as_rate
from ._project import Project
from ._state import Status
from ._steps import take_step, use_skill
from ._wording import command

_STEP_OF_AGENT = {
    "gap-detector": "analyze",
    "pdca-iterator": "iterate",
    "report-generator": "report",
}
_MATCH_RATE = (
    r"(?i)match[ _-]?rate[\s*_`|:\uff1a=]*"
    r"(?:\d+ ?/ ?\d+[\s*_`(=]+)?"  # the count, as in `17/20 (85%)`
    r"(\d+(?:\.\d+)?)[\s*_`]*[%\uff05]"
)


def after_delegate(project: Project, call: Call, response: object) -> str:
    status = project.store.status()
    try:
        if call.tool == "Skill":
            return _after_skill(project, call)
        return _after_agent(project, status, call, response)
    except Problem as problem:
        return f"PDCA recorded nothing: {problem.cause}; {problem.hint}"


def _after_skill(project: Project, call: Call) -> str:
    skill = _bare(call.argument("skill"))
    if skill == "pdca":
        from ._commands import perform
        from ._usage import Request

        return perform(project, Request(call.argument("args").split()), cause="the pdca skill")
    return use_skill(project, skill) if skill in project.role.skills() else ""


def _after_agent(project: Project, status: Status, call: Call, response: object) -> str:
    if isinstance(response, dict) and response.get("status", "completed") != "completed":
        return ""  # it has only been started, in the background
    agent, prompt = _bare(call.argument("subagent_type")), call.argument("prompt")
    rates = re.findall(_MATCH_RATE, _text(response))
    rate = as_rate(rates[-1]) if rates else None
    if agent not in _STEP_OF_AGENT and rate is not None and "gap-detector" in prompt:
        agent = "gap-detector"  # a general agent that was handed that brief
    name = _subject(status, prompt)
    if agent not in _STEP_OF_AGENT or name is None:
        return ""
    if agent == "gap-detector" and rate is None:
        raise Problem(
            "the gap-detector gave no `Match Rate: N%` with N from 0 to 100",
            f"work it out, then run `{command('analyze', name)}`",
        )
    return take_step(project, _STEP_OF_AGENT[agent], name, rate, cause=f"the {agent} agent")


def _subject(status: Status, prompt: str) -> str | None:
    """The one unfinished feature that the prompt names, or else the primary one."""
    # A name may hold dots, and in a document's path a dot follows it.
    words = {
        x for x in status.names if re.search(rf"(?<![\w-]){re.escape(x)}(?![\w-]|\.\d)", prompt)
    }
    named = [x for x in status.active if x in words and status.of(x).phase != "completed"]
    return named[0] if len(named) == 1 and status.primary not in words else status.primary


def _bare(name: str) -> str:
    """Without a plugin's prefix, as in `bkit:gap-detector`."""
    return name.rpartition(":")[2].lstrip("/").replace("_", "-")


def _text(response: object) -> str:
    if isinstance(response, dict):
        return _text(response.get("content") or response.get("text"))
    if isinstance(response, list):
        return "\n".join(map(_text, response))
    return response if isinstance(response, str) else ""
