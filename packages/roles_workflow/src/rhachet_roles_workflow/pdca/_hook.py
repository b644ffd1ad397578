"""One firing: read the event, hand it to its handler, and answer."""

from rhachet_runtime import Json, answer, read_event

from .._length import LIMIT, clip
from .._problem import Problem
from ._project import Project
from ._reply import Reply

_MODEL_IS_DEAF = ("PreCompact", "SessionEnd")
_ROOM_FOR_NOTICES = 3_000


def serve() -> None:
    try:
        event = read_event()
    except (ValueError, RecursionError) as error:
        raise Problem(
            f"`pdca hook` needs a hook's event, as JSON, on stdin: {error}",
            "a brain runs this command; `rhachet run pdca --help` shows yours",
        ) from None
    deaf = event.get("hook_event_name") in _MODEL_IS_DEAF
    project = Project(repair=not deaf)  # a file is moved aside only when someone will be told
    if not project.settings.enabled:
        return
    try:
        reply = _handle(project, event)
    except Problem as problem:
        project.problems.append(problem)
        reply = Reply()
    notices = clip("\n".join(f"pdca: {x}" for x in _notices(project, event)), _ROOM_FOR_NOTICES)
    context = f"Tell the user:\n{notices}\n\n{reply.context}" if notices else reply.context
    answer(
        event,
        decision="deny" if reply.denial else "",
        reason=clip(reply.denial, LIMIT),
        context="" if deaf else clip(context.strip(), LIMIT),
        message=clip(f"{notices}\n{reply.message}".strip(), LIMIT),
    )


def _handle(project: Project, event: Json) -> Reply:
    match event.get("hook_event_name"):
        case "PreToolUse":
            from ._before_tool import before_tool

            return before_tool(project, event)
        case "PostToolUse":
            from ._after_tool import after_tool

            return after_tool(project, event)
        case "UserPromptSubmit":
            from ._talk import on_talk

            return on_talk(project, event)
        case "SessionStart" | "PreCompact" | "SessionEnd":
            from ._session import on_session

            return on_session(project, event)
    return Reply()


def _notices(project: Project, event: Json) -> list[str]:
    """What went wrong. A problem that lasts is told at boot, and otherwise once a session."""
    problems = project.settings.problems + project.problems
    texts = list(dict.fromkeys(f"{each.cause}; {each.hint}" for each in problems))
    if texts and event.get("hook_event_name") not in _MODEL_IS_DEAF:
        from rhachet_runtime import State

        session = State(project.root, event.get("session_id"))
        if event.get("hook_event_name") != "SessionStart":
            told = session.get("pdca-told")
            texts = [text for text in texts if f"{text}\n" not in told]
        if texts:
            session.add("pdca-told", "".join(f"{text}\n" for text in texts))
    return project.store.kept_aside + texts
