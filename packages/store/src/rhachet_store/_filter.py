"""Parsed filters, with errors for users."""

from functools import lru_cache

from rhachet_domain import BrainHook, RoleError
from rhachet_runtime import Filter


@lru_cache(maxsize=1024)
def parse_filter(what: str) -> Filter:
    try:
        return Filter(what)
    except ValueError as error:
        hint = 'use "*", names such as "Write|Edit", "mcp__memory__.*" or "Bash(npm test*)"'
        raise RoleError(str(error), hint=hint, where="filter.what") from None


def check_filter(hook: BrainHook) -> None:
    if hook.filter and not hook.foreign:
        parse_filter(hook.filter.what)
