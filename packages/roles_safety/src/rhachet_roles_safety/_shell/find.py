"""The arguments of `find`."""

from .model import FOUND

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_BY_NAME = ("-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-lname")
_BY_TRAIT = ("-empty", "-samefile", "-inum", "-xtype")
_BY_AGE = ("-mtime", "-mmin", "-atime", "-amin", "-ctime", "-cmin", "-newer", "-size")


class Find:
    """`results` stand for what it finds: `START/*`, or `START/FOUND` if a test picks a few."""

    def __init__(self, args: list[str]) -> None:
        self.deletes = False
        self.commands: list[list[str]] = []
        starts: list[str] = []
        at = 0
        while at < len(args) and args[at] in ("-H", "-L", "-P", "-E", "-x", "-s", "-O3", "--"):
            at += 1
        while at < len(args) and not args[at].startswith(("-", "(", "!")):
            starts.append(args[at])
            at += 1
        named = aged = negated = False
        rest = iter(args[at:])
        for arg in rest:
            if arg in _RUNS:
                self.commands.append([])
                for word in rest:
                    if word in (";", "+"):
                        break
                    self.commands[-1].append(word)
            elif arg in _BY_NAME:
                named |= bool(next(rest, "").strip("*./")) and not negated
            elif arg in ("-o", "-or") and not (self.deletes or self.commands):
                named = False  # the next branch needs a test of its own
            named |= arg in _BY_TRAIT and not negated
            aged |= arg in _BY_AGE
            self.deletes |= arg == "-delete"
            negated = arg in ("!", "-not")
        # Clearing logs and caches by age is routine. Elsewhere, old files are the precious ones.
        self.results = [
            f"{start.rstrip('/')}/{FOUND if named or (aged and start[:5] == '/var/') else '*'}"
            for start in starts or ["."]
            if start
        ]
