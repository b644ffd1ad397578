"""From a tool call and the rules to a verdict."""

from .._call import Call
from .._shell.model import show
from ._actions import Actions
from ._rules import VERDICTS, Rule

_OPENINGS = {"deny": "Blocked by", "ask": "Approval needed by", "warn": "Warning from"}


class Finding:
    """A broken rule, and the first command or path that breaks it."""

    def __init__(self, rule: Rule, subject: str) -> None:
        self.rule = rule
        self.subject = show(subject)

    def __str__(self) -> str:
        rule = self.rule
        return f"{_OPENINGS[rule.verdict]} guard rule {rule.id} ({self.subject}). {rule.reason}"


def judge(call: Call, rules: list[Rule]) -> list[Finding]:
    """The findings, sternest first."""
    actions = Actions(call)
    findings = [
        Finding(rule, subjects[0])
        for rule in rules
        if rule.verdict != "off" and (subjects := rule.find(actions))
    ]
    return sorted(findings, key=lambda finding: -VERDICTS.index(finding.rule.verdict))
