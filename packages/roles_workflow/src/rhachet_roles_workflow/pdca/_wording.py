"""How a feature's place in the cycle, and what comes next, are put to the model."""

from ._cycle import Progress, next_step
from ._documents import FOLDERS, document_path, is_feature_name
from ._project import Project
from ._settings import Settings

_GUIDANCE = {
    "plan": "Settle the goal, the scope and testable requirements in {plan}. "
    "Write no implementation code yet.",
    "design": "Decide the structure, the interfaces and the tests in {design}, from the plan. "
    "Writing a source file starts the do phase.",
    "do": "Implement what {design} says, with tests. If the design proves wrong, change it first. "
    "Then look for gaps between the design and the code.",
    "check": "Compare the code with {design}, run the tests, and list each gap in {analysis}. "
    "Fix nothing yet.",
    "act": "Close the gaps listed in {analysis}, the worst first, and add nothing else. "
    "Then measure again.",
}
_BRIEFS = {
    "plan": "planner",
    "design": "planner",
    "do": "gap-detector",
    "check": "gap-detector",
    "act": "pdca-iterator",
}


def command(verb: str, name: str | None = None) -> str:
    """A command line that the model can run, but for any word in capitals."""
    words = [".agent/bin/rhachet run pdca", verb]
    if name is not None:
        words.append(name if is_feature_name(name) else "'" + name.replace("'", "'\\''") + "'")
    if verb == "analyze":
        words.append("--rate N")
    return " ".join(words)


def next_command(name: str | None, progress: Progress | None, settings: Settings) -> str:
    if progress is None:
        return command("plan", name or "FEATURE")
    return command(next_step(progress, settings.pass_mark, settings.max_iterations), name)


def figures(progress: Progress) -> list[str]:
    rate = [] if progress.rate is None else [f"match rate {progress.rate}%"]
    return rate + ([f"iteration {progress.iterations}"] if progress.iterations else [])


def place(name: str, progress: Progress) -> str:
    where = progress.phase
    if where not in ("completed", "archived"):
        where = f"in the {where} phase"
    known = ", ".join(figures(progress))
    return f"{name} is {where}" + (f" ({known})." if known else ".")


def guidance(project: Project, name: str, progress: Progress) -> list[str]:
    """What to do in this phase, and the command that ends it."""
    lines = []
    if text := _GUIDANCE.get(progress.phase):
        paths = {kind: document_path(project.root, kind, name) for kind in FOLDERS}
        lines += [text.format(**paths), f"Brief: {project.role.brief(_BRIEFS[progress.phase])}"]
    return [*lines, f"Next: `{next_command(name, progress, project.settings)}`"]
