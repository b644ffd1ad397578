"""Whether the scripts and programs that a hook's command names can run."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from rhachet_domain import BrainHook, Finding

from ._roles import label

# After one of these, what runs and where is no longer plain from the text.
_OPAQUE = "[ [[ test if for while until case cd command type which eval . source ! { ( export"
_BUILTINS = "echo printf exit true false : set unset read wait trap umask kill pwd"
_INTERPRETERS = r"(ba|da|z)?sh|python[\d.]*|node|ruby|perl|bun|deno|uv|go"
_SCRIPT = r"[^-].*\.(sh|bash|py|[cm]?[jt]s|rb|pl|go)"


def script_findings(root: Path, hook: BrainHook, env: Mapping[str, str]) -> Iterator[Finding]:
    who = f"{label(hook.author)}'s {hook.moment} hook"
    values = {
        "CLAUDE_PROJECT_DIR": str(root),
        "RHACHET_ROLE_DIR": str(root / ".agent" / hook.author),
        "HOME": env.get("HOME", "~"),
    }
    for program, *arguments in _commands(hook.command, values):
        if program in _OPAQUE.split() or re.search("[$`*?(]", program):
            return
        if "/" in program:
            if fault := _cannot_run(root, program, env):
                yield Finding("fault", f"{who} runs {fault[0]}", fault[1])
        elif program not in _BUILTINS.split() and not shutil.which(program, path=env.get("PATH")):
            yield Finding("fault", f"{who} runs `{program}`, which is not on PATH", "install it")
        if re.fullmatch(_INTERPRETERS, os.path.basename(program)):
            script = next((each for each in arguments if each not in ("run", "-u", "-e")), "")
            is_path = re.fullmatch(_SCRIPT, script) or script.startswith("/")
            if is_path and "$" not in script and not (root / script).exists():
                text, hint = _missing(root, script)
                yield Finding("fault", f"{who} runs {text}", hint)


def _commands(command: str, values: dict[str, str]) -> Iterator[list[str]]:
    """The words of each simple command, as far as they are sure to run."""
    if "<<" in command or "$(" in command or "`" in command or "\n" in command.strip():
        command = re.split(r"<<|\$\(|`|\n", command.strip())[0] + "$"
    if any(re.search("['\"\\\\]", value) for value in values.values()):
        return
    # Substituted before splitting, so that an unquoted variable breaks here as it does in sh.
    text = re.sub(r"\$\{(\w+)\}|\$(\w+)", lambda m: values.get(m[1] or m[2], m[0]), command)
    text = re.sub(r"(?<!\S)~(?=/)", lambda _: shlex.quote(values["HOME"]), text)
    lexer = shlex.shlex(re.sub(r"\d?>&\d", "", text), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        for word in (*lexer, ";"):
            if word in (";", "&&", "|", "&", "||"):
                if words:
                    yield words
                words = []
            elif words or not re.match(r"\w+=|exec$|\d?[<>]", word):
                words.append(word)
    except ValueError:
        return


def _cannot_run(root: Path, program: str, env: Mapping[str, str]) -> tuple[str, str] | None:
    path = root / program
    if not path.is_file():
        return _missing(root, program)
    shown = os.path.relpath(path, root) if path.is_relative_to(root) else program
    if not os.access(path, os.X_OK):
        return f"{shown}, which is not executable", f"run `chmod +x {shlex.quote(shown)}`"
    with path.open("rb") as file:
        first = file.readline(256).decode(errors="replace")
    if first.startswith("#!") and first.endswith("\r\n"):
        return f"{shown}, which has CRLF line ends", "save it with LF line ends"
    words = [word for word in first[2:].split() if word[0] != "-"] if first[:2] == "#!" else []
    needed = words[1:2] if words and words[0].endswith("/env") else words[:1]
    if needed and not shutil.which(needed[0], path=env.get("PATH")):
        return f"{shown}, whose interpreter {needed[0]} is missing", "install it"
    return None


def _missing(root: Path, path: str) -> tuple[str, str]:
    if str(root).startswith(path + " "):
        return (
            f"{path}, because a space splits the repo's path",
            'quote it: "$CLAUDE_PROJECT_DIR"/…',
        )
    shown = os.path.relpath(path, root) if path.startswith(f"{root}/") else path
    hint = (
        "a path is relative to the repo's root; for the role's folder use \"$RHACHET_ROLE_DIR\"/…"
    )
    return f"{shown}, which is missing", hint
