"""How much text one hook may give the model."""

LIMIT = 9_900  # brains cut a hook's context at 10,000


def length(text: str) -> int:
    """The length as JavaScript counts it, where an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * limit - 2].decode("utf-16-le", "ignore") + "…"


def one_line(text: str, limit: int) -> str:
    """`text` with line breaks, control characters and undecodable bytes spelt out."""
    shown = (char if char.isprintable() else ascii(char)[1:-1] for char in text[: limit + 1])
    return clip("".join(shown), limit)
