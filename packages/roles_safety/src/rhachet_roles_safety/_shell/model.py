"""What reading a shell command yields.

Text that only a real run could give is stood in for by a Unicode noncharacter, so it flows
through variables, pipes and nested shells like any other text.
"""

from __future__ import annotations

import os

UNKNOWN = "\ufdd0"
DOWNLOAD = "\ufdd1"  # whatever a server sent
FOUND = "\ufdd2"  # some, but not all, of what lies below a folder


class Command:
    """One simple command, with its words expanded."""

    def __init__(
        self, words: list[str], cwd: str, stdin: str = "", parent: Command | None = None
    ) -> None:
        self.words = words
        self.name = words[0].rpartition("/")[2].partition("@")[0]  # as in `npx tool@latest`
        self.args = words[1:]
        self.cwd = cwd
        self.stdin = stdin
        self.parent = parent  # the wrapper or shell that runs it
        self.remote: bool = parent.remote if parent else False  # on a host or in a container
        self.env: dict[str, str] = {}  # the assignments in front of it
        self.written = ""  # its words before expansion
        self.enters = ""  # where it leaves the shell, if it is `cd` or the like
        self.respawns = False  # a function starting itself in a new process, come what may

    def path(self, word: str) -> str:
        return locate(self.cwd, word)


class Redirection:
    """A file that the shell itself opens."""

    def __init__(self, path: str, *, writes: bool, remote: bool) -> None:
        self.path = path
        self.writes = writes
        self.remote = remote


class Script:
    """All that a command line would run and open, in order."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.redirections: list[Redirection] = []
        self.saved: dict[str, str] = {}  # the text last sent to each file
        self.malformed = False  # some of it did not parse
        self.cut_short = False  # it was too involved to read to the end


class TooInvolved(Exception):
    """Reading on would outlast the hook's timeout."""


def locate(cwd: str, word: str) -> str:
    """The path that `word` names, `..` kept. It is absolute unless its start is unknown."""
    return word if word.startswith((UNKNOWN, DOWNLOAD)) else os.path.join(cwd, word)


def tidy(path: str) -> str:
    """`path` without `.`, `..` or doubled slashes."""
    path = os.path.normpath(path)
    return path[1:] if path.startswith("//") else path


def show(text: str, limit: int = 200) -> str:
    """`text` for a message: on one line, short, and with `…` for what is not known."""
    line = " ".join(text[: limit + 1].split())
    for mark in (UNKNOWN, DOWNLOAD, FOUND):
        line = line.replace(mark, "…")
    return line[:limit] + "…" if len(text) > limit else line
