"""The state machine: pure functions, with no storage and no wording."""

PHASES = ("plan", "design", "do", "check", "act", "completed")

# A step -> the phase that it leads to.
STEPS = {
    "plan": "plan",
    "design": "design",
    "do": "do",
    "analyze": "check",
    "iterate": "act",
    "report": "completed",
    "archive": "archived",
}


class Progress:
    """A feature's place in the cycle. Its phase may be one that only another tool knows."""

    __slots__ = ("iterations", "phase", "rate")

    def __init__(self, phase: str, rate: float | None = None, iterations: int = 0) -> None:
        self.phase = phase
        self.rate = rate
        self.iterations = iterations


def advance(now: Progress | None, step: str, rate: float | None = None) -> Progress | None:
    """Where `step` takes a feature, or None if it cannot be taken from there."""
    if step == "plan" and (now is None or now.phase in ("completed", "archived")):
        return Progress("plan")
    if now is None or (now.phase == "archived" and step != "archive"):
        return None
    if step in ("iterate", "report") and now.phase in ("plan", "design"):
        return None
    return Progress(
        STEPS[step],
        rate if step == "analyze" else now.rate,
        now.iterations + 1 if step == "iterate" else now.iterations,
    )


def next_step(now: Progress, pass_mark: float, max_iterations: int) -> str:
    if now.phase == "check" and now.rate is not None:
        finished = now.rate >= pass_mark or now.iterations >= max_iterations
        return "report" if finished else "iterate"
    if now.phase in ("do", "check", "act"):
        return "analyze"
    if now.phase == "report":  # bkit's phase between a passed check and completed
        return "report"
    return {"plan": "design", "design": "do", "completed": "archive"}.get(now.phase, "plan")


def as_rate(value: object) -> float | None:
    """`value` as a percentage, a whole one as an int; None if it is not from 0 to 100."""
    if isinstance(value, str):
        try:
            value = float(value.strip().removesuffix("%"))
        except ValueError:
            return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        return None
    return int(value) if value == int(value) else value
