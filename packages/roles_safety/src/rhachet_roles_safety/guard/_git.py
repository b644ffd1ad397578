"""git commands that lose work."""

from __future__ import annotations

import os

from .._shell.model import Command
from .._shell.options import Options, git_options
from ._actions import Actions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_VALUED = {
    "push": "-o --push-option --repo --receive-pack",
    "clean": "-e --exclude",
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --orphan",
    "restore": "-s --source",
    "stash": "-m --message",
}


def force_push(actions: Actions) -> list[str]:
    return _where(actions, _forces)


def reset_hard(actions: Actions) -> list[str]:
    return _where(actions, lambda verb, options, _: verb == "reset" and options.has("--hard"))


def clean(actions: Actions) -> list[str]:
    return _where(actions, _cleans)


def discard(actions: Actions) -> list[str]:
    return _where(actions, _discards)


def _where(actions: Actions, test: Callable[[str, Options, Command], bool]) -> list[str]:
    found = []
    for command in actions.named("git"):
        verb, *args = git_options(command.args).operands or [""]
        options = Options(args, _VALUED.get(verb, ""))
        if not options.has("-h", "--help", "-n", "--dry-run") and test(verb, options, command):
            found.append(" ".join(command.words))
    return found


def _forces(verb: str, options: Options, _: Command) -> bool:
    return verb == "push" and (
        options.has("-f", "--force", "--force-with-lease", "--mirror")
        or any(ref.startswith("+") for ref in options.operands)
    )


def _cleans(verb: str, options: Options, _: Command) -> bool:
    return verb == "clean" and options.has("-f", "--force")


def _discards(verb: str, options: Options, command: Command) -> bool:
    forced, operands = options.has("-f", "--force"), options.operands
    first = operands[0] if operands else ""
    if verb == "checkout":
        if options.has("-b", "-B", "--orphan", "--ours", "--theirs"):
            return forced
        # No branch's name has one of these shapes.
        names_files = first.startswith((".", ":/")) or first.endswith("/") or "*" in first
        return (
            forced
            or names_files
            or len(operands) > 1
            or bool(options.after_dashes)
            or os.path.isfile(command.path(first))
        )
    if verb == "restore":
        return options.has("-W", "--worktree") or not options.has("-S", "--staged")
    if verb == "switch":
        return forced or options.has("--discard-changes")
    if verb == "branch":
        return options.has("-D") or (forced and options.has("-d", "--delete"))
    if verb == "push":
        deletes = options.has("-d", "--delete", "--prune")
        return deletes or any(ref[:1] == ":" and ref[1:] for ref in operands)
    if verb == "read-tree":
        return options.has("--reset") and options.has("-u")
    if verb == "checkout-index":
        return forced and not options.has("--prefix")
    if (verb, first) in (("worktree", "remove"), ("submodule", "deinit")):
        return forced
    return (verb, first) in (("stash", "drop"), ("stash", "clear"), ("reflog", "expire"))
