"""A user's prompt: what it calls for, and the guidance for the phase."""

from rhachet_runtime import Json

from ._project import Project
from ._reply import Reply
from ._triggers import Prompt
from ._wording import command, guidance, place

_SHORTEST = 3


def on_talk(project: Project, event: Json) -> Reply:
    text = event.get("prompt")
    if not isinstance(text, str) or len(text.strip()) < _SHORTEST:
        return Reply()
    status, role = project.store.status(), project.role
    prompt = Prompt(role, text.strip())
    lines = []
    if agent := prompt.agent():
        lines.append(f"PDCA: this may be work for the {agent}. If so, follow {role.brief(agent)}.")
    skills = role.skills()
    if (skill := prompt.skill(list(skills))) and skill != project.store.memory().skill:
        lines.append(f"PDCA: the {skill} skill may fit. {skills[skill]['advice']}")
    if (feature := prompt.new_feature()) is not None and feature not in status.active:
        start = command("plan", feature or "FEATURE")
        lines.append(f"PDCA: this sounds like a new feature. Plan it before you code: `{start}`")
    if prompt.is_ambiguous():
        lines.append(
            "PDCA: on its own this request is ambiguous. "
            "Unless the conversation settles what is meant, ask before you change anything."
        )
    if (name := status.primary) is not None and status.phase != "completed":
        progress = status.of(name)
        lines += [f"PDCA: {place(name, progress)}", *guidance(project, name, progress)]
    return Reply("\n".join(lines))
