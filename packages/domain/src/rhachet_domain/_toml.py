"""TOML as editors save it, and the line on which a key stands."""

import codecs
import re
import tomllib
from typing import Any

from ._errors import RoleError

_UTF8 = "save the file as UTF-8"


def parse_toml(data: bytes, path: str) -> tuple[str, dict[str, Any]]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:4]:
        raise RoleError("the file is UTF-16, and TOML is UTF-8", hint=_UTF8, where=path)
    try:
        text = data.decode("utf-8-sig")
        return text, tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise RoleError("the text is not UTF-8", hint=_UTF8, where=f"{path}:{line}") from None
    except RecursionError:
        raise RoleError("values nest too deeply", hint="flatten them", where=path) from None
    except ValueError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error), re.DOTALL)
        cause, where = (found[1], f"{path}:{found[2]}:{found[3]}") if found else (error, path)
        raise RoleError(f"invalid TOML: {cause}", hint=_syntax_hint(text), where=where) from None


def _syntax_hint(text: str) -> str:
    if re.search(r"\r(?!\n)", text):
        return "save the file with LF or CRLF line ends"
    if re.search("=\\s*[\u201c\u201d\u2018\u2019]", text):
        return "replace the curly quotes with straight ones"
    if "\xa0" in text:
        return "replace the non-breaking spaces with plain ones"
    return "fix the syntax there; text with quotes or backslashes is easiest in '''…'''"


def line_of(text: str, place: str) -> int | None:
    """The line of a place such as `hooks.onBrain.onTool[1].timeout`, if it is plainly written."""
    start = 0
    if hook := re.match(r"hooks\.onBrain\.(\w+)\[(\d+)\]\.?(\w*)", place):
        headers = list(re.finditer(rf"(?m)^[ \t]*\[\[\s*hooks\.onBrain\.{hook[1]}\s*\]\]", text))
        if int(hook[2]) >= len(headers):
            return None
        header = headers[int(hook[2])]
        body = re.split(r"(?m)^[ \t]*\[\[", text[header.end() :], maxsplit=1)[0]
        key = re.search(rf"(?m)^[ \t]*{hook[3]}\b", body) if hook[3] else None
        start = header.end() + key.start() if key else header.start()
    elif place:
        last = re.escape(place.rpartition(".")[2].partition("[")[0])
        key = re.search(rf"(?m)^[ \t]*(?:\[+[\w.]*\b{last}[.\]]|{last}\s*[=.])", text)
        if not key:
            return None
        start = key.start()
    return text.count("\n", 0, start) + 1
