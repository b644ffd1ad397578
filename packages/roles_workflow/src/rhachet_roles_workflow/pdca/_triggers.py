"""What a prompt asks for, judged by the word lists of every language at once."""

import re
import unicodedata
from itertools import dropwhile

from rhachet_runtime import Json

from ._documents import is_feature_name
from ._role import Role, is_word_list

AGENTS = ("gap-detector", "pdca-iterator", "code-analyzer", "report-generator")

_LISTS = ("newFeature", "ignore", "fillers", "hedges", "nouns", "technical")
_TABLES = ("agents", "skills")
_LONGEST = 10_000  # beyond this a prompt is pasted material, not the request
_SHORT = 20
_SIGNS_OF_AMBIGUITY = 3  # each of the four signs scores 0.2, and the bar is 0.5
_CODE = r"`|\w[./_]\w|\w\("  # a path, an identifier or a call
# Quoted code, an address or a file's name. A word in one asks for nothing.
_NAMES = r"(?a)`[^`]*`|https?://[!-~]+|(?<![\w./-])[\w./-]*\w\.[a-z]{1,5}\b"
_CUT = " | "  # keeps the words on either side from forming a phrase


class Prompt:
    def __init__(self, role: Role, text: str) -> None:
        self._text = " ".join(unicodedata.normalize("NFKC", text[:_LONGEST]).lower().split())
        self._languages = [role.data(path, _check) for path in role.paths("words", ".json")]
        self._request = self._text
        for pattern in self._words("ignore"):
            self._request = re.sub(pattern, _CUT, self._request)
        self._prose = re.sub(_NAMES, _CUT, self._request)

    def agent(self) -> str | None:
        return self._first("agents", list(AGENTS))

    def skill(self, skills: list[str]) -> str | None:
        return self._first("skills", skills)

    def new_feature(self) -> str | None:
        """The name of the feature that the prompt asks for; "" if it asks for an unnamed one."""
        fillers = set(self._words("fillers"))
        names = []
        for pattern in self._words("newFeature"):
            if match := re.search(pattern, self._request):
                words = list(dropwhile(fillers.__contains__, (match["name"] or "").split()))
                if fillers.isdisjoint(words):  # "add a test for the login feature" asks for none
                    names.append("-".join(words))
        return next(filter(is_feature_name, names), "") if names else None

    def is_ambiguous(self) -> bool:
        names_code = bool(re.search(_CODE, self._text))
        signs = (
            len(self._text) < _SHORT,
            not (names_code or self._has(self._words("nouns"))),
            self._has(self._words("hedges")),
            not (names_code or self._has(self._words("technical"))),
        )
        return sum(signs) >= _SIGNS_OF_AMBIGUITY

    def _first(self, table: str, names: list[str]) -> str | None:
        for name in names:
            words = [word for each in self._languages for word in each.get(table, {}).get(name, [])]
            if _holds_any(self._prose, words):
                return name
        return None

    def _words(self, key: str) -> list[str]:
        return [word for language in self._languages for word in language.get(key, [])]

    def _has(self, words: list[str]) -> bool:
        return _holds_any(self._text, words)


def _holds_any(text: str, words: list[str]) -> bool:
    return any(_holds_word(text, word.lower()) for word in words)


def _holds_word(text: str, word: str) -> bool:
    at = text.find(word)
    while at >= 0:
        end = at + len(word)
        if not _joined(text[at - 1 : at], word[0]) and not _joined(word[-1], text[end : end + 1]):
            return True
        at = text.find(word, at + 1)
    return False


def _joined(left: str, right: str) -> bool:
    """Whether two characters belong to one word, in a script that marks where words end."""
    return all(
        (char.isalnum() or char == "_") and char < "\u2e80" and not "\u0e00" <= char <= "\u0eff"
        for char in (left, right)  # Chinese, Japanese, Korean, Thai and Lao don't
    )


def _check(language: object) -> None:
    if not isinstance(language, dict):
        raise ValueError("it must be a JSON object")
    for key, value in language.items():
        if key not in _LISTS + _TABLES:
            raise ValueError(f"unknown key {key!r}: the keys are {', '.join(_TABLES + _LISTS)}")
        if key in _LISTS and not is_word_list(value):
            raise ValueError(f"{key} must be a list of words")
        if key in _TABLES and not (
            isinstance(value, dict) and all(map(is_word_list, value.values()))
        ):
            raise ValueError(f"{key} must give a list of words for each name")
    _check_patterns(language)


def _check_patterns(language: Json) -> None:
    for key in ("newFeature", "ignore"):
        for pattern in language.get(key, []):
            try:
                groups = re.compile(pattern).groupindex
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a valid pattern: {error}") from None
            if key == "newFeature" and "name" not in groups:
                raise ValueError(f"{pattern!r} needs a group (?P<name>…)")
