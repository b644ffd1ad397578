"""One repo, as a hook or a command sees it."""

from rhachet_runtime import find_root

from .._problem import Problem
from ._role import Role
from ._settings import Settings
from ._store import Store


class Project:
    def __init__(self, *, repair: bool = True) -> None:
        self.root = find_root()
        self.settings = Settings(self.root)
        self.store = Store(self.root, repair=repair)
        self.problems: list[Problem] = []  # those that were worked around
        self.role = Role(self.root, self.problems)
