"""Between `filter.what` and Claude Code's `matcher` and `if`.

A matcher of names is an exact, case-sensitive list. Any other is an unanchored regex. An
argument pattern works only as `if`, one to an entry.
"""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rhachet_runtime import KNOWN_TOOLS, Filter
from rhachet_store import parse_filter

_NAME_LIST = r"[\w ,|-]+"
_SOURCES = {
    "SessionStart": ("startup", "resume", "clear", "compact"),
    "PreCompact": ("manual", "auto"),
    "SessionEnd": ("clear", "resume", "logout", "prompt_input_exit", "other"),
}


class Slot(NamedTuple):
    """Where one entry of a hook goes."""

    matcher: str
    rule: str | None = None


@lru_cache(maxsize=1024)
def slots(what: str) -> tuple[Slot, ...]:
    parsed = parse_filter(what)
    if parsed.everything:
        return (Slot("*"),)
    whole = "|".join(parsed.names + parsed.patterns)
    found = [Slot(f"^(?:{whole})$" if parsed.patterns else whole)] if whole else []
    for tool, spec in dict.fromkeys(parsed.rules):
        if not (whole and Filter(whole).names_tool(tool)):
            found.append(Slot(tool, f"{tool}({spec})"))
    return tuple(found)


@lru_cache(maxsize=1024)
def what_of(matcher: str, rule: str | None = None) -> str | None:
    """The filter that selects the same calls; None if there is none, or they select nothing."""
    try:
        what = _what_of_matcher(matcher)
        if what is None or rule is None:
            return what
        tool = rule.partition("(")[0]
        parsed = Filter(rule)
        is_one = len(parsed.rules + parsed.names) == 1 and not parsed.patterns
        return rule if is_one and tool in KNOWN_TOOLS and Filter(what).names_tool(tool) else None
    except (ValueError, re.error):
        return None


def selects_all(event: str, matcher: str) -> bool:
    """Whether a matcher lets each firing of an event other than a tool's through."""
    if matcher in ("", "*", ".*") or event not in _SOURCES:
        return True
    return set(_SOURCES[event]) <= set(_names(matcher))


def selects_a_tool(matcher: str) -> bool:
    """Whether a regex matcher is valid in JavaScript and finds a known tool."""
    if re.fullmatch(_NAME_LIST, matcher, re.ASCII) or re.search(r"\(\?[a-zP]", matcher):
        return False
    try:
        return any(re.search(matcher, tool) for tool in KNOWN_TOOLS)
    except re.error:
        return False


def _names(matcher: str) -> list[str]:
    return [name.strip() for name in re.split("[|,]", matcher)]


def _what_of_matcher(matcher: str) -> str | None:
    if matcher in ("", "*", ".*"):
        return "*"
    if re.fullmatch(_NAME_LIST, matcher, re.ASCII):
        names = ["Agent" if name == "Task" else name for name in _names(matcher)]
        exact = [
            name for name in names if name and " " not in name and Filter(name).names == [name]
        ]
        return "|".join(dict.fromkeys(exact)) or None
    anchored = re.fullmatch(r"\^\((?:\?:)?(.*)\)\$", matcher)
    selected = [tool for tool in KNOWN_TOOLS if re.search(matcher, tool)]
    candidates = [f".*(?:{matcher}).*"]
    if anchored:
        candidates.insert(0, anchored[1])
    elif not re.search(r"[(\[\\]", matcher):
        candidates.insert(0, "|".join(map(_whole_name, matcher.split("|"))))
    for what in candidates:
        with suppress(ValueError):
            if selected == list(filter(Filter(what).names_tool, KNOWN_TOOLS)):
                return what if selected or "__" in matcher or "mcp" in matcher else None
    return None


def _whole_name(part: str) -> str:
    head = "" if part.startswith(("^", ".*", "mcp__")) else ".*"
    tail = "" if part.endswith(("$", ".*")) else ".*"
    return head + part.removeprefix("^").removesuffix("$") + tail
