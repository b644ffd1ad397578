"""A session's start, compaction and end."""

from rhachet_runtime import Json

from .._length import one_line
from .._problem import Problem
from ._level import STYLES, detect_level
from ._project import Project
from ._reply import Reply
from ._snapshots import take_snapshot
from ._state import Memory, Status
from ._wording import command, guidance, place

_OTHERS_SHOWN = 10
_MANNERS = {
    "bkit-learning": "Explain each step, and why, in plain words.",
    "bkit-pdca-guide": "Say which phase the work is in, and end with the next step.",
    "bkit-enterprise": "Weigh trade-offs, and name the effect on cost, security and operations.",
}


def on_session(project: Project, event: Json) -> Reply:
    if event["hook_event_name"] == "SessionStart":
        return _boot(project, is_new=event.get("source") not in ("resume", "compact"))
    return _compact(project) if event["hook_event_name"] == "PreCompact" else _end(project)


def _boot(project: Project, *, is_new: bool) -> Reply:
    store, level = project.store, detect_level(project.root)
    if is_new:
        try:
            with store:
                status, memory = store.status(), store.memory()
                for state in (status, memory):
                    state.start_session(level)
                    store.save(state)
        except Problem as problem:  # a read-only checkout still gets its briefing
            project.problems.append(problem)
    return Reply("\n".join(_briefing(project, level, store.status(), store.memory())))


def _briefing(project: Project, level: str, status: Status, memory: Memory) -> list[str]:
    style = one_line(memory.style or STYLES[level], 80)
    lines = [
        "# PDCA workflow",
        "A feature goes plan → design → do → check → act → completed. Small fixes need no cycle.",
        f"From the repo's root, `{command('status')}` shows the state and `{command('--help')}` "
        "the commands. Only those commands may change docs/.pdca-status.json.",
        f"Project level: {level}. Output style: {style}. {_MANNERS.get(style, '')}".rstrip(),
    ]
    if project.settings.strict:
        lines.append("Strict mode is on: a tool outside the phase's set is denied.")
    if skill := project.role.skills().get(memory.skill or ""):
        lines.append(f"The {memory.skill} skill is active. {skill['advice']}")
    if (name := status.primary) is None:
        lines += [
            "\n## Welcome back" if memory.sessions > 1 else "\n## First session",
            "There is no primary feature. Unless the user has said what they want, ask them. "
            f"Start a feature with `{command('plan', 'FEATURE')}`.",
        ]
    else:
        lines += ["\n## Work in progress", place(name, status.of(name))]
        lines += guidance(project, name, status.of(name))
    if others := [each for each in status.active if each != name]:
        lines.append(f"\n## Other features ({len(others)})")
        lines += [one_line(place(each, status.of(each)), 200) for each in others[:_OTHERS_SHOWN]]
        lines.append(f"Take one up with `{command('switch', 'FEATURE')}`.")
    return lines


def _compact(project: Project) -> Reply:
    if not project.store.status().exists:
        return Reply()
    with project.store:
        status = project.store.status()
        path = take_snapshot(project.root, project.store, status)
    return Reply(message=f"pdca: the state is saved in {path}. {_standing(status)}")


def _end(project: Project) -> Reply:
    store = project.store
    if not store.status().exists and not store.memory().exists:
        return Reply()
    with store:
        status, memory = store.status(), store.memory()
        status.log("session_end", feature=status.primary)
        memory.end_session()
        store.save(status)
        store.save(memory)
    if status.primary is None:
        return Reply()
    return Reply(message=f"pdca: the session has ended. {_standing(status)}")


def _standing(status: Status) -> str:
    return "" if status.primary is None else place(status.primary, status.of(status.primary))
