"""rhachet's use cases. Each takes the repo's root and gives a report; none prints."""

from ._check import CheckReport, check
from ._doctor import DoctorReport, doctor
from ._fire import Firing, fire_event
from ._fixtures import CaseResult, run_fixtures
from ._import import ImportReport, import_hooks
from ._init import InitReport, init
from ._listing import BrainRow, HookListing, RoleRow, list_brains, list_hooks, list_roles
from ._live import LiveResult, prove_live
from ._new import new_role
from ._plan import HookChange
from ._sync import BrainSync
from ._unlink import UnlinkReport, unlink

__all__ = [
    "BrainRow",
    "BrainSync",
    "CaseResult",
    "CheckReport",
    "DoctorReport",
    "Firing",
    "HookChange",
    "HookListing",
    "ImportReport",
    "InitReport",
    "LiveResult",
    "RoleRow",
    "UnlinkReport",
    "check",
    "doctor",
    "fire_event",
    "import_hooks",
    "init",
    "list_brains",
    "list_hooks",
    "list_roles",
    "new_role",
    "prove_live",
    "run_fixtures",
    "unlink",
]
