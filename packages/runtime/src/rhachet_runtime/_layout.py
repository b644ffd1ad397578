"""Where rhachet's own files are in a repo."""

import os

LAUNCHER = ".agent/bin/rhachet"
LOCAL = ".agent/.rhachet"
POINTER = f"{LOCAL}/pointer"


def find_root(start: str | None = None) -> str:
    """The nearest folder upward with a `.git` or the launcher; else with roles; else `start`."""
    start = os.path.abspath(start or os.getcwd())
    folders = [start]
    while True:
        folder = folders[-1]
        if os.path.exists(f"{folder}/.git") or os.path.exists(f"{folder}/{LAUNCHER}"):
            return folder
        if (parent := os.path.dirname(folder)) == folder:
            break
        folders.append(parent)
    return next((each for each in folders if os.path.isdir(f"{each}/.agent/repo=.this")), start)


def make_local(root: str) -> str:
    """Create the folder for what belongs to one machine. It hides itself from git."""
    local = os.path.join(root, LOCAL)
    ignore = os.path.join(local, ".gitignore")
    if not os.path.exists(ignore):
        from ._files import write_atomic

        write_atomic(ignore, b"*\n")
    return local
