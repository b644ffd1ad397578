"""Role folders, from the distributions named `rhachet-roles-*`. No supplier's code runs."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ._installed import installed

_PREFIX = "rhachet-roles-"


class SuppliedRole(NamedTuple):
    repo: str
    slug: str
    folder: Path
    supplier: str
    version: str


def supplied_roles() -> list[SuppliedRole]:
    roles = []
    for each in installed(_PREFIX):
        spec = find_spec(each.module)
        for location in (spec and spec.submodule_search_locations) or ():
            for folder in sorted(file.parent for file in Path(location).glob("roles/*/role.toml")):
                repo = each.name.removeprefix(_PREFIX)
                roles.append(SuppliedRole(repo, folder.name, folder, each.name, each.version))
    return roles
