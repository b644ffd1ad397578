"""The committed launcher, and the git-ignored pointer by which it finds this installation."""

import os
import re
from pathlib import Path

import rhachet_runtime
from rhachet_domain import ConfigError, FileChange
from rhachet_runtime import LAUNCHER, LOCAL, POINTER, pointer_text

from ._commit import commit
from ._files import Files

# Written only where there is none. With CRLF line ends the launcher would not start, and many
# repos ignore every `bin/`.
_COMPANIONS = {
    ".agent/bin/.gitattributes": b"/rhachet text eol=lf\n",
    ".agent/.gitignore": b"!/bin/\n",
}


def launcher_changes(files: Files) -> list[FileChange]:
    script = Path(rhachet_runtime.__file__).with_name("launcher.sh").read_bytes()
    stored = files.data(LAUNCHER)
    if stored and _format(stored) is None:
        raise ConfigError("rhachet did not write this file", hint="move it away", where=LAUNCHER)
    if stored and (_format(stored) or 0) > (_format(script) or 0):
        raise ConfigError("a newer rhachet wrote it", hint="upgrade rhachet", where=LAUNCHER)
    changes = []
    if stored != script or not os.access(files.root / LAUNCHER, os.X_OK):
        changes.append(FileChange(LAUNCHER, stored, script, executable=True))
    absent = (path for path in _COMPANIONS if files.data(path) is None)
    return changes + [FileChange(path, None, _COMPANIONS[path]) for path in absent]


def point_launcher(root: Path) -> None:
    files = Files(root)
    files.put(f"{LOCAL}/.gitignore", "*\n")
    files.put(POINTER, pointer_text())
    commit(root, files.take_changes())


def _format(script: bytes) -> int | None:
    found = re.search(rb"^# rhachet launcher, format (\d+)", script, re.MULTILINE)
    return int(found[1]) if found else None
