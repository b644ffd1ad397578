"""The built-in rules. To add one, write its `find` function and give it a row here."""

from __future__ import annotations

from . import _deletes, _git, _machine, _secrets, _services
from ._actions import Actions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

VERDICTS = ("off", "warn", "ask", "deny")  # mildest first


class Rule:
    """`find` gives each command or path that breaks it. `reason` ends with a safer way."""

    def __init__(
        self, id: str, verdict: str, find: Callable[[Actions], list[str]], reason: str
    ) -> None:
        self.id = id
        self.verdict = verdict
        self.find = find
        self.reason = reason


def _unread(actions: Actions) -> list[str]:
    return [actions.call.command] if actions.cut_short else []


BUILT_IN = (
    Rule(
        "delete-root",
        "deny",
        _deletes.root,
        "This deletes across the whole file system. Name the project folder that should go.",
    ),
    Rule(
        "delete-home",
        "deny",
        _deletes.home,
        "This deletes a home folder or all that it holds. Name the one folder that should go.",
    ),
    Rule(
        "delete-system",
        "deny",
        _deletes.system,
        "This deletes a system folder or its files. Use the package manager, or ask the user.",
    ),
    Rule(
        "download-run",
        "deny",
        _machine.download_run,
        "This runs a download that nobody has read. Save it to a file and read it, then run it"
        " as a separate step.",
    ),
    Rule(
        "device-write",
        "deny",
        _machine.device_write,
        "This formats or overwrites a device. Work on an image file, or ask the user.",
    ),
    Rule(
        "fork-bomb",
        "deny",
        _machine.fork_bomb,
        "This starts processes without end. Use a loop with a limit.",
    ),
    Rule(
        "env-write",
        "deny",
        _secrets.env_file,
        ".env holds secrets that git cannot restore. Change .env.example, and ask the user to"
        " set the value.",
    ),
    Rule(
        "key-write",
        "deny",
        _secrets.private_key,
        "This changes a private key. Ask the user to create or replace it.",
    ),
    Rule(
        "ssh-write",
        "deny",
        _secrets.ssh_folder,
        "Files in .ssh decide who can log in where. Show the user the change to make.",
    ),
    Rule(
        "safety-settings",
        "ask",
        _secrets.switches,
        "This could turn off the guard or the fence. Tell the user what to change, and why.",
    ),
    Rule(
        "too-involved",
        "ask",
        _unread,
        "This command is too large or too repetitive to check to its end. Split it up.",
    ),
    Rule(
        "env-variant-write",
        "warn",
        _secrets.env_variant,
        "Security Note: this environment file may hold secrets. Keep it out of git, and put"
        " placeholders in .env.example.",
    ),
    Rule(
        "git-force-push",
        "warn",
        _git.force_push,
        "Force push can erase other people's commits. Push a new branch, or check what the remote"
        " holds and use --force-with-lease.",
    ),
    Rule(
        "git-reset-hard",
        "warn",
        _git.reset_hard,
        "A hard reset drops uncommitted work. Stash it first, or use `git reset --keep`.",
    ),
    Rule(
        "git-clean",
        "warn",
        _git.clean,
        "git cannot bring back untracked files. List them first with `git clean -n`.",
    ),
    Rule(
        "git-discard",
        "warn",
        _git.discard,
        "This discards changes, a stash or a branch. Keep a copy on a branch if it may be needed.",
    ),
    Rule(
        "data-loss",
        "warn",
        _services.data_loss,
        "This drops or empties stored data. Check which database it is, and dump it first.",
    ),
    Rule(
        "docker-prune",
        "warn",
        _services.docker_prune,
        "This removes containers or volumes with their data. Check what is there with"
        " `docker system df -v`.",
    ),
    Rule(
        "publish",
        "warn",
        _services.publish,
        "A release cannot be taken back. Try a dry run, and check that the user wants it out.",
    ),
)
