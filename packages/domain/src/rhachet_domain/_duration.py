"""A timeout as people write it."""

import re
from datetime import timedelta

import msgspec

from ._errors import RoleError

_LONGEST = timedelta(days=1)
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "": 1}
_HINT = 'write it as "PT5S", "5s", "2m" or a number of seconds'


def parse_timeout(written: str | float) -> timedelta:
    short = re.fullmatch(r"(-?\d+(?:\.\d+)?) ?(ms|s|m|h|)", str(written))
    try:
        if short:
            timeout = timedelta(seconds=float(short[1]) * _UNITS[short[2]])
        else:
            timeout = msgspec.convert(written, timedelta)
    except (msgspec.ValidationError, OverflowError):
        raise RoleError(f"{written!r} is not a duration", hint=_HINT, where="timeout") from None
    if timeout > _LONGEST:
        raise RoleError(f"{written!r} is longer than a day", hint=_HINT, where="timeout")
    return timeout
