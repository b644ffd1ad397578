"""The briefs of the linked roles."""

import os
from glob import glob
from typing import NamedTuple

from .._length import LIMIT


class Brief(NamedTuple):
    path: str  # from the repo's root
    text: str | None  # None when it is unreadable, is not text, or could never fit


def read_briefs(root: str) -> list[Brief]:
    """By role and name, with the repo's own roles first."""
    paths = [
        path
        for path in glob(".agent/repo=*/role=*/briefs/*.md", root_dir=root)
        if os.path.isfile(os.path.join(root, path))
        and os.path.isfile(os.path.join(root, path.rpartition("/briefs/")[0], "role.toml"))
    ]
    paths.sort(key=lambda path: (not path.startswith(".agent/repo=.this/"), path))
    return [Brief(path, _text(os.path.join(root, path))) for path in paths]


def _text(path: str) -> str | None:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(LIMIT + 1)
    except (OSError, UnicodeError):
        return None
    return None if len(text) > LIMIT or "\0" in text else text.strip()
