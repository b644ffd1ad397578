"""What a tool call would do, in the terms that rules ask about."""

from .._call import WRITING_TOOLS, Call, real_paths
from .._shell.model import Command, tidy


class Removal:
    def __init__(self, path: str, command: Command, *, recursive: bool) -> None:
        self.path = path
        self.command = command
        self.recursive = recursive


class Actions:
    """Paths are normalised, and absolute unless their start is unknown."""

    def __init__(self, call: Call) -> None:
        script = call.script()
        self.call = call
        self.commands = script.commands
        self.cut_short = script.cut_short
        self.removals: list[Removal] = []
        self.moved: list[str] = []
        written = call.files() if call.tool in WRITING_TOOLS else []
        # What a file is given, where the call tells.
        self.texts = dict.fromkeys(map(tidy, written), call.text("content")) | script.saved
        written += (each.path for each in script.redirections if each.writes)
        if script.commands:
            from .._shell.effects import moved_by, patched_by, removed_by, written_by

            for command in script.commands:
                written += written_by(command)
                self.texts |= {tidy(path): text for path, text in patched_by(command).items()}
                self.moved += map(tidy, moved_by(command))
                paths, recursive = removed_by(command)
                self.removals += (Removal(tidy(p), command, recursive=recursive) for p in paths)
        self.written = sorted({each for path in set(written) for each in _names(path)})
        self.removed = list(dict.fromkeys([each.path for each in self.removals] + self.moved))

    def named(self, *names: str) -> list[Command]:
        return [command for command in self.commands if command.name in names]


def _names(path: str) -> list[str]:
    """A write through a link changes the file behind it. What /dev links to is this process's."""
    plain = tidy(path)
    return [plain] if plain.startswith(("/dev/", "/proc/")) else [plain, *real_paths(path)]
