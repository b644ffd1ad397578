"""The command line, which is also what the `pdca` skill takes as its arguments."""

from .._problem import Problem, suggest
from ._cycle import STEPS, as_rate
from ._wording import command

USAGE = """\
Usage: rhachet run pdca COMMAND [FEATURE] [--json]

Take a feature through plan → design → do → check → act → completed.
FEATURE defaults to the primary feature: the last one that took a step.

  plan FEATURE              start a feature and create its plan
  design FEATURE            move to design and create the design
  do FEATURE                start implementing
  analyze FEATURE --rate N  record that N% of the design is met, and create the analysis
  iterate FEATURE           start a round of closing gaps
  report FEATURE            complete the feature and create its report
  archive FEATURE           take it off the active list; its documents stay
  switch FEATURE            make it the primary feature
  skill NAME                keep to a skill's tools: starter, dynamic, enterprise or none
  status                    show each feature's place in the cycle
  next [FEATURE]            show what to do now, and the next command

  --json                    print the status as JSON instead

Settings are in .agent/pdca.toml.
"""

_VERBS = [*STEPS, "switch", "skill", "status", "next"]
_HELP = f"see `{command('--help')}`"


class Request:
    """Parsed arguments. Raises Problem for a usage error."""

    def __init__(self, argv: list[str]) -> None:
        self.json = False
        self.rate: float | None = None
        words = self._take_options(argv) or ["status"]
        self.verb = words[0]
        self.name = words[1] if len(words) > 1 else None
        if self.verb not in _VERBS:
            cause = f"pdca has no command {self.verb!r:.80}{suggest(self.verb, _VERBS)}"
            raise Problem(cause, f"the commands are {', '.join(_VERBS)}")
        if self.verb == "status" and self.name is not None:
            raise Problem("status takes no feature", f"for one, run `{command('next', self.name)}`")
        if len(words) > 2:
            hint = "give a rate as --rate N" if self.verb == "analyze" else "join words with `-`"
            raise Problem(f"{self.verb} takes one name, not {' '.join(words[1:])!r:.80}", hint)
        if self.verb == "skill" and self.name is None:
            raise Problem("skill needs a name, or `none`", _HELP)
        if self.verb != "analyze" and self.rate is not None:
            raise Problem(f"{self.verb} takes no --rate", "only analyze does")
        if self.verb == "analyze" and self.rate is None:
            raise Problem(
                "analyze needs --rate",
                "count what percentage N of the design's items the code meets, "
                f"then run `{command('analyze', self.name)}`",
            )

    def _take_options(self, argv: list[str]) -> list[str]:
        words = []
        rest = iter(argv)
        for word in rest:
            option, equals, value = word.partition("=")
            if word == "--json":
                self.json = True
            elif option == "--rate":
                value = value if equals else next(rest, "")
                self.rate = as_rate(value)
                if self.rate is None:
                    cause = f"--rate must be a number from 0 to 100, not {value!r:.40}"
                    raise Problem(cause, "give the match rate as a percentage, as in --rate 85")
            elif word.startswith("-"):
                close = suggest(option, ["--json", "--rate", "--help"])
                raise Problem(f"pdca has no option {word!r:.80}{close}", _HELP)
            else:
                words.append(word)
        return words
