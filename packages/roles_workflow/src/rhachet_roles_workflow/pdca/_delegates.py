"""The steps that a sub-agent or a skill stands for."""

import re

from .._problem import Problem
from ._call import Call
from ._cycle import as_rate
from ._documents import find_document
from ._project import Project
from ._state import Status
from ._steps import take_step, use_skill
from ._wording import command

_STEP_OF_AGENT = {
    "gap-detector": "analyze",
    "pdca-iterator": "iterate",
    "report-generator": "report",
}
_LINE_START = r"^[^\w\n]*(?:(?:overall|final|total) )?"  # after any Markdown
_MATCH_RATE = (
    r"match[ _-]?rate[\s*_`|:\uff1a=]*"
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
    rate = _match_rate(_text(response))
    if agent not in _STEP_OF_AGENT and rate is not None and "gap-detector" in prompt:
        agent = "gap-detector"  # a general agent that was handed that brief
    name = _subject(project.root, status, prompt)
    if agent not in _STEP_OF_AGENT or name is None:
        return ""
    if agent == "gap-detector" and rate is None:
        raise Problem(
            "the gap-detector gave no `Match Rate: N%` with N from 0 to 100",
            f"work it out, then run `{command('analyze', name)}`",
        )
    return take_step(project, _STEP_OF_AGENT[agent], name, rate, cause=f"the {agent} agent")


def _match_rate(answer: str) -> float | None:
    """The last rate that starts a line, or else the last: one in a sentence may be a target."""
    for pattern in (_LINE_START + _MATCH_RATE, _MATCH_RATE):
        if rates := re.findall(pattern, answer, re.IGNORECASE | re.MULTILINE):
            return as_rate(rates[-1])
    return None


def _subject(root: str, status: Status, prompt: str) -> str | None:
    """The one unfinished feature that the prompt names, or else the primary one."""
    mentioned = [name for name in status.active if name in prompt]
    named = [name for name in mentioned if _names(prompt, name, r"\.(?:plan|design|analysis)\.md")]
    named = named or [
        name
        for name in mentioned
        if _names(prompt, name, r"(?![\w-]|\.\d)")  # `v1` is not `v1.2`
        and (name == status.primary or _is_distinct(root, name))
    ]
    unfinished = [name for name in named if status.of(name).phase != "completed"]
    return unfinished[0] if len(unfinished) == 1 and status.primary not in named else status.primary


def _names(prompt: str, name: str, ending: str) -> bool:
    # In Korean, Japanese and Chinese, a word may touch a Latin name with no space.
    flags = re.ASCII if name.isascii() else re.NOFLAG
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}{ending}", prompt, flags))


def _is_distinct(root: str, name: str) -> bool:
    """bkit makes a feature of each folder that is written to, such as `tests` or `code`."""
    return not name.isalnum() or any(find_document(root, kind, name) for kind in ("plan", "design"))


def _bare(name: str) -> str:
    """Without a plugin's prefix, as in `bkit:gap-detector`."""
    return name.rpartition(":")[2].lstrip("/").replace("_", "-")


def _text(response: object) -> str:
    if isinstance(response, dict):
        return _text(response.get("content") or response.get("text"))
    if isinstance(response, list):
        return "\n".join(map(_text, response))
    return response if isinstance(response, str) else ""
