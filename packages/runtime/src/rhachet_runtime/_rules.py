"""The argument part of a filter such as `Bash(npm test*)` or `Write(src/**)`.

It is a prefilter, as Claude Code's `if` is: in doubt, the hook fires.
"""

import os
import re

from ._protocol import Json

_SEPARATORS = r"[;&|\n(){}]+"
_LEAD = r"(?:(?:\w+=(?:\"[^\"]*\"|'[^']*'|\S)*+|if|then|elif|else|do|while|until|!)\s+)*+"
_WRAPPERS = ("command", "env", "nice", "nohup", "stdbuf", "time", "timeout", "xargs")
_HOST = r"\w+://([\w.-]+)(?::\d+)?(?:[/?#]|$)"
_LONGEST = 20_000  # no hook's timeout covers the time spent here


def rule_matches(tool: str, spec: str, tool_input: Json, root: str) -> bool:
    command = tool_input.get("command")
    path = tool_input.get("file_path") or tool_input.get("notebook_path")
    if tool == "Bash" and isinstance(command, str):
        return _command_matches(spec, command)
    if isinstance(path, str):
        return _path_matches(spec, path, root)
    if spec.startswith("domain:") and (url := re.match(_HOST, str(tool_input.get("url")))):
        return _glob(spec.removeprefix("domain:").lower(), url[1].lower().rstrip("."))
    return True


def _command_matches(spec: str, command: str) -> bool:
    if "$" in command or "`" in command or len(command) > _LONGEST:
        return True
    globs = [spec[:-2], spec[:-2] + " *"] if spec.endswith((":*", " *")) else [spec]
    for part in (command, *re.split(_SEPARATORS, command)):
        written = part.strip()
        bare = re.sub("^" + _LEAD, "", written)
        plain = " ".join(re.sub(r"\s\d*[<>].*|[\"'\\]", "", bare).split())
        words = plain.split()
        tails = range(1, min(len(words), 12)) if words and words[0] in _WRAPPERS else ()
        texts = (written, bare, plain, *(" ".join(words[at:]) for at in tails))
        if any(_glob(glob, text) for glob in globs for text in texts):
            return True
    return False


def _glob(glob: str, text: str) -> bool:
    from fnmatch import fnmatchcase

    return fnmatchcase(text, re.sub(r"([\[?])", r"[\1]", glob))


def _path_matches(spec: str, path: str, root: str) -> bool:
    if spec.startswith(("//", "~/")):
        spec = os.path.expanduser(spec.removeprefix("/"))
    else:
        path = os.path.relpath(path, root)
        anchored = "/" in spec.rstrip("/")
        spec = spec.removeprefix("./").strip("/") if anchored else "**/" + spec.rstrip("/")
    wild = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.findall(r"\*\*/|\*\*|\[[\w.-]+\]|.", spec, re.DOTALL)
    pattern = "".join(wild.get(part, part if len(part) > 1 else re.escape(part)) for part in parts)
    try:
        return re.fullmatch(pattern + "(?:/.*)?", path, re.DOTALL | re.IGNORECASE) is not None
    except re.error:
        return True
