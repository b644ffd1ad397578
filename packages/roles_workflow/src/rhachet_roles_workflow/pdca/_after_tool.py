"""After a tool: a source file, a sub-agent or a skill may have moved the cycle on."""

from rhachet_runtime import Json

from ._call import Call
from ._project import Project
from ._reply import Reply
from ._wording import command


def after_tool(project: Project, event: Json) -> Reply:
    call = Call(event, project.root)
    if call.writes_source:
        return Reply(_after_source(project))
    if call.tool in ("Agent", "Skill"):
        from ._delegates import after_delegate

        return Reply(after_delegate(project, call, event.get("tool_response")))
    return Reply()


def _after_source(project: Project) -> str:
    status = project.store.status()
    if status.phase == "design":
        from ._steps import take_step

        return take_step(project, "do", None, cause="a source file was written", only_from="design")
    if status.phase == "do":
        measure = command("analyze", status.primary)
        return f"PDCA reminder: once the design is implemented, find the gaps and run `{measure}`."
    return ""
