"""Finds the installed brain and role suppliers."""

from ._brains import Brains
from ._declared import missing_suppliers
from ._roles import SuppliedRole, supplied_roles

__all__ = ["Brains", "SuppliedRole", "missing_suppliers", "supplied_roles"]
