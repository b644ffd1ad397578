"""`rhachet run guard …`"""

import json
import os
import sys

from rhachet_runtime import Json, answer, find_root

from .._call import Call, home_folder
from .._usage import UsageError, hook_event, parse, run
from ._judge import judge
from ._project import SETTINGS, load_rules
from ._rules import Rule

_USAGE = f"""\
Usage: rhachet run guard COMMAND

  check 'SHELL COMMAND' [--json]  Explain the verdict on a command. Nothing is run.
                                  `-` reads the command from stdin.
  check --write PATH [--json]     Explain the verdict on writing a file.
  rules [--json]                  List this project's rules.
  hook                            Judge the tool call on stdin. The agent runs this.

A project adjusts the rules in {SETTINGS}.
"""


def main(argv: list[str]) -> int:
    return run("guard", _USAGE, {"check": _check, "rules": _list, "hook": _hook}, argv)


def _hook(args: list[str]) -> None:
    event = hook_event(args)
    root = find_root()
    rules, problems = load_rules(root)
    findings = judge(Call(event, root, home_folder()), rules)
    stops = [finding for finding in findings if finding.rule.verdict != "warn"]
    decision = stops[0].rule.verdict if stops else ""
    notes = [finding for finding in findings if finding.rule.verdict == "warn"]
    answer(
        event,
        decision=decision,
        reason="\n".join(map(str, stops)),
        context="" if decision == "deny" else "\n".join(map(str, notes)),
        message="\n".join(problems),
    )


def _check(args: list[str]) -> None:
    operands, flags = parse(args, "--write")
    if len(operands) + ("--write" in flags) != 1:
        raise UsageError(
            "`check` takes one command, or --write and a path",
            "put the command in single quotes: rhachet run guard check 'git status'",
        )
    event: Json = {"cwd": os.getcwd(), "tool_name": "Bash" if operands else "Write"}
    if operands == ["-"]:
        operands = [sys.stdin.buffer.read().decode("utf-8-sig", "replace")]
    event["tool_input"] = {"command": operands[0]} if operands else {"file_path": flags["--write"]}
    root = find_root()
    rules, problems = _rules_with_warnings(root)
    findings = judge(Call(event, root, home_folder()), rules)
    verdict = findings[0].rule.verdict if findings else "none"
    if "--json" in flags:
        found = [_describe(each.rule) | {"subject": each.subject} for each in findings]
        print(json.dumps({"verdict": verdict, "findings": found, "problems": problems}, indent=2))
        return
    for each in findings:
        subject = each.subject.encode("utf-8", "replace").decode()
        print(f"{each.rule.verdict}: {each.rule.id} ({subject})\n  {each.rule.reason}")
    if not findings:
        print("none: no rule applies")


def _list(args: list[str]) -> None:
    operands, flags = parse(args)
    if operands:
        raise UsageError("`rules` takes no arguments")
    rules, problems = _rules_with_warnings(find_root())
    if "--json" in flags:
        print(json.dumps({"rules": list(map(_describe, rules)), "problems": problems}, indent=2))
        return
    width = max(len(rule.id) for rule in rules)
    for rule in rules:
        print(f"{rule.id:{width}}  {rule.verdict:4}  {rule.reason}")


def _rules_with_warnings(root: str) -> tuple[list[Rule], list[str]]:
    rules, problems = load_rules(root)
    for problem in problems:
        print(f"warning: {problem}", file=sys.stderr)
    return rules, problems


def _describe(rule: Rule) -> Json:
    return {"rule": rule.id, "verdict": rule.verdict, "reason": rule.reason}
