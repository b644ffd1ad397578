"""The fence role: keep an agent in its git worktree."""

from ._commands import main

__all__ = ["main"]
