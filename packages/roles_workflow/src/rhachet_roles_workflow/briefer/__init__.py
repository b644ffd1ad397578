"""The `briefer` role: what the model should know about the repo when a session starts."""

import json
import sys

from rhachet_runtime import find_root

from .._problem import Problem
from ._briefing import compose
from ._briefs import read_briefs
from ._git import read_checkout

__all__ = ["main"]

_USAGE = """\
Usage: rhachet run briefer [--json]

Print the briefing that the model gets when a session starts: the git branch, uncommitted
files, recent commits and the briefs of every linked role.

  --json  the same facts, with every file and the path of every brief
"""


def main(argv: list[str]) -> int:
    if "-h" in argv or "--help" in argv:
        sys.stdout.write(_USAGE)
        return 0
    if argv not in ([], ["hook"], ["--json"]):
        cause = f"briefer does not take {' '.join(argv)!r}"
        return Problem(cause, "run `rhachet run briefer`, or add --json").report()
    root = find_root()
    checkout, briefs = read_checkout(root), read_briefs(root)
    if argv == ["--json"]:
        facts = checkout._asdict() | {"briefs": [brief.path for brief in briefs]}
        text = json.dumps(facts, indent=2) + "\n"
    else:
        text = compose(checkout, briefs)  # at boot, a hook's plain output is the model's context
    sys.stdout.buffer.write(text.encode())
    return 0
