"""Reading a settings file, with errors that say what to change."""

from __future__ import annotations

import json
import os

from rhachet_runtime import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection


class SettingsError(Exception):
    """What is wrong in a file. The caller adds the file's name."""


def read_toml(path: str, keys: Collection[str]) -> Json:
    """The table in `path`, which may hold `version` and `keys`. Empty if there is no file."""
    if not os.path.lexists(path):
        return {}
    import tomllib

    table = _read(path, tomllib.loads, "TOML")
    version = table.pop("version", 1)
    if type(version) is not int or version != 1:
        raise SettingsError(f"version is {version!r}, but this rhachet reads only version 1")
    for key in table:
        check_choice(key, [*keys, "version"], "key")
    return table


def read_json(path: str) -> Json:
    return _read(path, json.loads, "JSON")


def check_choice(value: object, choices: Collection[str], what: str) -> str:
    if isinstance(value, str) and value in choices:
        return value
    from difflib import get_close_matches

    close = get_close_matches(str(value), choices, 1)
    advice = f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(choices)}"
    raise SettingsError(f"{value!r} is not a known {what}; {advice}")


def check_table(value: object, where: str) -> Json:
    if not isinstance(value, dict):
        raise SettingsError(f"{where} must be a table of keys and values")
    return value


def check_strings(value: object, where: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(v, str) and v.strip() for v in value):
        raise SettingsError(f"{where} must be a list of strings, none of them empty")
    return value


def _read(path: str, parse: Callable[[str], object], language: str) -> Json:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return check_table(parse(file.read()), "the top level")
    except OSError as error:
        raise SettingsError(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"it is not valid {language}: {error}") from None
