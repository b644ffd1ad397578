"""The rhachet command."""

import sys

__all__ = ["main"]


def main() -> int:
    """The commands that hooks call are served before cyclopts and msgspec load."""
    argv = sys.argv[1:]
    if argv[:1] in (["run"], ["locate"]):
        from rhachet_runtime import main as serve

        return serve(argv)
    from ._app import run

    return run(argv)
