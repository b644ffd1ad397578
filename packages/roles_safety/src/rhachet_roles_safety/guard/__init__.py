"""The guard role: stop destructive commands and writes to secrets."""

from ._commands import main

__all__ = ["main"]
