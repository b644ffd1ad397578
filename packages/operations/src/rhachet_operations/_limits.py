"""What a brain's limits, or a doubtful filter, mean for a declared hook."""

import re
from collections.abc import Iterable, Iterator

from rhachet_domain import BrainHook, BrainHooksAdapter, BrainProfile, Finding, did_you_mean
from rhachet_runtime import KNOWN_TOOLS
from rhachet_store import parse_filter

from ._roles import label

# A brain without the first tool does its work with the second.
_STANDS_IN = {"MultiEdit": "Edit", "NotebookEdit": "Edit", "Monitor": "Bash"}


def limit_findings(adapter: BrainHooksAdapter, hooks: Iterable[BrainHook]) -> list[Finding]:
    """A fault for a hook that can never fire on this brain; a warning for one that differs."""
    alike = {(hook.author, hook.moment, hook.filter, hook.timeout): hook for hook in hooks}
    found = (each for hook in alike.values() for each in _touching(adapter.profile, hook))
    return list(dict.fromkeys(found))


def _touching(profile: BrainProfile, hook: BrainHook) -> Iterator[Finding]:
    who = f"{label(hook.author)}'s {hook.moment} hook"
    if hook.moment not in profile.events:
        text = f"{who} never fires on {profile.title}, which has no such event"
        yield Finding("fault", text, "use another event")
        return
    if hook.filter and profile.tools is not None:
        wanted = parse_filter(hook.filter.what)
        names = {*wanted.names, *(tool for tool, _ in wanted.rules)}
        lacking = {name for name in names if name in KNOWN_TOOLS and name not in profile.tools}
        if lacking == names and not (wanted.everything or wanted.patterns):
            text = f"{who} never fires on {profile.title}, which has no {_or(lacking)} tool"
            yield Finding("fault", text, f"its tools are {', '.join(profile.tools)}")
        elif lacking := {name for name in lacking if _STANDS_IN.get(name) not in names}:
            text = f"{who} fires only in part on {profile.title}, which has no {_or(lacking)} tool"
            yield Finding("warning", text)
    for limit in profile.limits:
        if hook.moment in limit.moments and hook.seconds > (limit.timeout_over or 0):
            yield Finding("warning", f"{who} on {profile.title}: {limit.text}")


def filter_findings(
    hooks: Iterable[BrainHook], brains: Iterable[BrainHooksAdapter]
) -> list[Finding]:
    known = {*KNOWN_TOOLS, *(name for each in brains for name in each.profile.own_tools)}
    findings = []
    for author, what in dict.fromkeys((h.author, h.filter.what) for h in hooks if h.filter):
        wanted = parse_filter(what)
        for name in wanted.names:
            if name not in known and not re.fullmatch("mcp__.+__.+", name):
                hint = did_you_mean(name, KNOWN_TOOLS) + "tools have Claude Code's names everywhere"
                text = f"{label(author)} filters on {name!r}, which is no known tool"
                findings.append(Finding("warning", text, hint))
        for pattern in wanted.patterns:
            if re.fullmatch(r"[\w-]+\*", pattern):
                text = f"{label(author)} filters on {pattern!r}, where * repeats one character"
                findings.append(Finding("warning", text, f"did you mean `{pattern[:-1]}.*`?"))
    return findings


def _or(names: set[str]) -> str:
    return " or ".join(sorted(names))
