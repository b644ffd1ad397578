"""Harm to the machine: running a download, wrecking a disk, a fork bomb."""

from __future__ import annotations

from .._shell.model import DOWNLOAD, UNKNOWN, Command
from .._shell.options import Options
from ._actions import Actions

_NOT_STORAGE = (
    *("null", "zero", "full", "random", "urandom", "std", "fd/", "tty", "pts/", "ptmx", "console"),
    *("shm", "mqueue", "tcp/", "udp/", "log", "kmsg", "cu.", "serial", "video", "snd/", "dsp"),
    *("usb/", "lp", "rfcomm", "hidraw", "input/", "fb", "clipboard", UNKNOWN),
)
_FORMATTERS = ("mke2fs", "mkswap", "mkdosfs", "mkntfs", "mkexfatfs", "blkdiscard", "pvcreate")
_PARTITIONERS = ("fdisk", "sfdisk", "cfdisk", "gdisk")
# A program that changes a disk only when one of these words is among its arguments.
_DESTRUCTIVE_WORDS = {
    "parted": "mklabel mktable mkpart rm resizepart",
    "cryptsetup": "luksFormat luksErase erase",
    "nvme": "format sanitize",
    "hdparm": "--security-erase --security-erase-enhanced",
    "mdadm": "--zero-superblock --create",
}
_DESTRUCTIVE_FLAGS = {
    "wipefs": "-a --all -o --offset",
    "sgdisk": "-Z --zap-all -z --zap -o --clear -d --delete -n --new",
    "badblocks": "-w",
}
_DISKUTIL = ("erase", "zerodisk", "randomdisk", "secureerase", "partitiondisk", "reformat")


def download_run(actions: Actions) -> list[str]:
    return [
        " ".join((command.parent or command).words)
        for command in actions.commands
        if command.words[0] == DOWNLOAD
    ]


def device_write(actions: Actions) -> list[str]:
    formats = [" ".join(command.words) for command in actions.commands if _formats(command)]
    return formats + [path for path in actions.written if _is_device(path)]


def fork_bomb(actions: Actions) -> list[str]:
    found = [f"the function {each.words[0]}" for each in actions.commands if each.respawns]
    for command in actions.commands:
        if command.name.startswith(("perl", "ruby", "python")):
            code = "".join("".join(command.args).split()).replace("()", "").replace("os.", "")
            loops = ("forkwhilefork", "forkwhile1", "loop{fork}", "whileTrue:fork", "while1:fork")
            if any(loop in code for loop in loops):
                found.append(" ".join(command.words))
    return found


def _is_device(path: str) -> bool:
    return path.startswith("/dev/") and not path[5:].startswith(_NOT_STORAGE)


def _formats(command: Command) -> bool:
    name = command.name
    formatter = name in _FORMATTERS or name.startswith(("mkfs", "newfs"))
    if name == "diskutil":
        return any(word.lower().startswith(_DISKUTIL) for word in command.args[:2])
    if not (formatter or name in (*_PARTITIONERS, *_DESTRUCTIVE_WORDS, *_DESTRUCTIVE_FLAGS)):
        return False
    options = Options(command.args)
    # An image file is fair game. A target that is wholly unknown is most likely a disk.
    aimed = options.operands[-1:] == [UNKNOWN] or any(
        path.startswith("/dev/" + UNKNOWN) or _is_device(path)
        for path in map(command.path, options.operands)
    )
    if not aimed or options.has("--help", "--no-act", "--dry-run", "--pretend"):
        return False
    if name in _DESTRUCTIVE_WORDS:
        return any(word in command.args for word in _DESTRUCTIVE_WORDS[name].split())
    if name in _DESTRUCTIVE_FLAGS:
        dry = name == "wipefs" and options.has("-n")
        return options.has(*_DESTRUCTIVE_FLAGS[name].split()) and not dry
    return formatter or not options.has("-l", "--list", "-d", "--dump", "-s", "-J", "--json")
