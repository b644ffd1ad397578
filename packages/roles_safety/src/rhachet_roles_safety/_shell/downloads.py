"""Where a downloading program puts what it fetches."""

import os

from .model import Command
from .options import Options

_CURL = (
    "-o --output --output-dir -H --header -d --data -X --request -u --user -A --user-agent -e -b"
    " -c -F --form -m --max-time -w -x -T -K -r -D -C -E --proto --retry --connect-timeout"
)
_WGET = "-O --output-document -P --directory-prefix -o -a -t -T -U -e -i -w"


def download_targets(command: Command) -> list[str] | None:
    """The files that it saves, with `-` for stdout. None if it is no download."""
    if command.name == "curl":
        options = Options(command.args, _CURL)
        targets = options.values("-o", "--output")
        if options.has("-O", "--remote-name", "--remote-name-all"):
            targets += _remote_names(options)
        folder = options.value("--output-dir")
    elif command.name in ("wget", "wget2"):
        options = Options(command.args, _WGET)
        targets = options.values("-O", "--output-document")
        folder = "" if targets else options.value("-P", "--directory-prefix")
        targets = targets or _remote_names(options) or ["index.html"]
    elif command.name in ("fetch", "http", "https", "xh", "curlie", "lwp-request"):
        targets, folder = Options(command.args, "-o --output").values("-o", "--output"), ""
    elif command.name == "gh" and command.args[:1] == ["api"]:
        targets, folder = [], ""
    else:
        return None
    stdout = ("-", "/dev/stdout", "/dev/fd/1")
    return ["-" if each in stdout else os.path.join(folder, each) for each in targets or ["-"]]


def verifies(command: Command) -> bool:
    """Whether it checks files against a checksum or a signature."""
    if command.name in ("sha256sum", "sha512sum", "shasum"):
        return Options(command.args).has("-c", "--check")
    return command.name in ("gpg", "gpg2") and "--verify" in command.args


def _remote_names(options: Options) -> list[str]:
    names = (url.partition("?")[0].rpartition("/")[2] for url in options.operands)
    return [name for name in names if name]
