"""Before a tool: keep it within the phase's set, and notice a large piece of code."""

from rhachet_runtime import Json

from ._call import Call
from ._documents import is_document
from ._project import Project
from ._reply import Reply
from ._state import Status
from ._toolsets import allowed_tools, skill_tools
from ._wording import command, next_command

_MAJOR_LINES = 500
_FEATURE_LINES = 100
_ALWAYS_OPEN = (
    "The PDCA documents, pdca's commands, read-only shell commands and the tests are always open."
)


def before_tool(project: Project, event: Json) -> Reply:
    call = Call(event, project.root)
    if call.kind is None:
        return Reply()
    status = project.store.status()
    limit = _limit(project, status, call)
    objection = _objection(project, call) if limit else ""
    if not objection:
        return Reply(_size_advice(status, call))
    text = f"{limit[0]}, and {objection}. {_ALWAYS_OPEN} {limit[1]}"
    if project.settings.strict:
        return Reply(denial=f"PDCA strict mode: {text}")
    return Reply(f"PDCA phase warning: {text}\n{_size_advice(status, call)}")


def _limit(project: Project, status: Status, call: Call) -> tuple[str, ...]:
    """The limit that leaves this tool out and the way to lift it, or nothing."""
    tools = allowed_tools(status.phase)
    if (name := status.primary) is not None and tools is not None and call.kind not in tools:
        nature = "allows only reading and Write" if "Write" in tools else "is read-only"
        step = next_command(name, status.of(name), project.settings)
        if status.phase == "check" and status.of(name).rate is not None:
            step = command("iterate", name)  # even past the pass mark, fixes belong in act
        return (
            f"{name} is in the {status.phase} phase, which {nature}",
            f"When this phase is done, run `{step}`.",
        )
    skill = project.store.memory().skill
    tools = allowed_tools(None, skill_tools(project.role, skill))
    if tools is not None and call.kind not in tools:
        return (
            f"the active skill, {skill}, has no {call.kind}",
            f"To end the skill, run `{command('skill', 'none')}`.",
        )
    return ()


def _objection(project: Project, call: Call) -> str:
    """Why this call is not one of those that every phase permits; "" if it is one."""
    if call.kind == "Bash":
        from ._readonly import ShellCheck

        check = ShellCheck(project.root, project.settings.test_commands)
        return check.objection(call.argument("command"), call.cwd)
    if call.written:
        shown = call.written.removeprefix(project.root + "/")
        return "" if is_document(project.root, call.written) else f"this changes {shown:.200}"
    return f"this is a call of {call.tool}"


def _size_advice(status: Status, call: Call) -> str:
    lines = call.lines_added if call.writes_source else 0
    if status.phase in ("plan", "design", "do", "check", "act"):
        advice = f"Check that the design of {status.primary} covers it."
    elif lines > _MAJOR_LINES:
        advice = f"Plan and design it first: `{command('plan', 'FEATURE')}`"
    else:
        advice = f"A plan may be worth it: `{command('plan', 'FEATURE')}`"
    if lines > _MAJOR_LINES:
        return f"PDCA: {lines} lines of code is a major feature. {advice}"
    if lines > _FEATURE_LINES:
        return f"PDCA: {lines} lines of code is feature-sized. {advice}"
    return ""
