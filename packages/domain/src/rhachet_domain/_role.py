from msgspec import Struct

from ._hook import BrainHook


class Role(Struct, frozen=True, kw_only=True):
    """A named set of hooks. `repo` is its supplier's, or ".this" for the repo's own."""

    slug: str
    repo: str = ".this"
    purpose: str = ""
    inits: tuple[str, ...] = ()
    hooks: tuple[BrainHook, ...] = ()

    @property
    def author(self) -> str:
        return f"repo={self.repo}/role={self.slug}"
