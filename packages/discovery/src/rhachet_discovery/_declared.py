"""Suppliers that a repo's `pyproject.toml` asks for."""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from ._installed import installed, normalise

_NAME = re.compile(r"\s*(rhachet[-_.](?:brains|roles)[-_.][\w.-]*[^\W_])", re.IGNORECASE)


def missing_suppliers(root: Path) -> list[str]:
    """A warning, with the install command, for each that is not installed beside rhachet."""
    try:
        text = (root / "pyproject.toml").read_text("utf-8-sig")
        project = tomllib.loads(text) if "rhachet" in text.lower() else {}
    except (OSError, ValueError, RecursionError):  # the project's own tools report that
        return []
    names = {normalise(found[1]) for each in _requirements(project) if (found := _NAME.match(each))}
    missing = names - {each.name for each in installed("rhachet-")} if names else names
    return [
        f"pyproject.toml names {name}, which is not installed beside rhachet: "
        f"run `{_command(name)}`"
        for name in sorted(missing)
    ]


def _requirements(value: object, inside: bool = False) -> Iterator[str]:
    """Each string and key under a table with `dependenc` in its name, whichever tool's it is."""
    if isinstance(value, str) and inside:
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _requirements(each, inside)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _requirements(key, inside)
            yield from _requirements(each, inside or "dependenc" in key)


def _command(name: str) -> str:
    import shlex

    prefix, python = Path(sys.prefix), shlex.quote(sys.executable)
    if (prefix / "pipx_metadata.json").exists():
        return f"pipx inject {prefix.name} {name}"
    config = prefix / "pyvenv.cfg"
    if config.exists() and "\nuv = " in config.read_text(errors="replace"):
        return f"uv pip install --python {python} {name}"
    return f"{python} -m pip install {name}"
