"""What git says about the checkout."""

import subprocess
from typing import NamedTuple

_COMMITS = 5
_SECONDS = 5  # for each of two calls, well inside the hook's timeout


class Checkout(NamedTuple):
    branch: str | None  # with its upstream and distance, as `git status` gives them
    uncommitted: list[str]
    commits: list[str]
    problem: str | None = None  # why git gave no status


class _NoAnswer(Exception):
    pass


def read_checkout(root: str) -> Checkout:
    try:
        status = _git(root, "status", "--porcelain", "--branch", "-z")
    except _NoAnswer as error:
        return Checkout(None, [], [], str(error))
    header, *entries = status.rstrip("\0").split("\0")
    return Checkout(_branch(header), _changes(entries), _commits(root))


def _branch(header: str) -> str:
    branch = header.removeprefix("## ")
    if branch == "HEAD (no branch)":
        return "none (detached HEAD)"
    return branch.removeprefix("No commits yet on ").replace("...", ", tracking ", 1)


def _changes(entries: list[str]) -> list[str]:
    changes = []
    rest = iter(entries)
    for entry in rest:
        moved = "R" in entry[:2] or "C" in entry[:2]  # then the next entry is the old path
        changes.append(f"{entry} (from {next(rest, '')})" if moved else entry)
    return changes


def _commits(root: str) -> list[str]:
    try:
        log = _git(root, "log", f"-{_COMMITS}", "-z", "--no-show-signature", "--format=%h %s")
    except _NoAnswer:  # a branch with no commits has no log
        return []
    return [commit for commit in log.split("\0") if commit]


def _git(root: str, *args: str) -> str:
    # Without --no-optional-locks, `status` takes the index lock and can fail the user's own git.
    command = ["git", "--no-optional-locks", "-C", root, *args]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise _NoAnswer(f"`git {args[0]}` took over {_SECONDS} seconds") from None
    except OSError as error:
        raise _NoAnswer(f"git could not be run: {error.strerror}") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        raise _NoAnswer(said or f"`git {args[0]}` exited {done.returncode}")
    return done.stdout.decode(errors="backslashreplace")
