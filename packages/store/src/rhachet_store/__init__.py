"""What adapters share: the dao, lossless JSON edits, and entries that call the dispatcher."""

from ._commit import commit, ensure_writable, repo_lock
from ._dao import HookDao, HookStorage
from ._dispatched import DISPATCHED_VERDICTS, DispatchedStorage, dispatch_command
from ._dispatched_adapter import DispatchedAdapter
from ._files import Files
from ._filter import check_filter, parse_filter
from ._json_document import JsonDocument, JsonSyntax
from ._json_node import JsonNode
from ._json_shape import JsonShape
from ._launcher import launcher_changes, point_launcher
from ._manifest import hook_record, manifest_text, parse_manifest
from ._matcher import tool_matcher
from ._table import Entry, HookTable

__all__ = [
    "DISPATCHED_VERDICTS",
    "DispatchedAdapter",
    "DispatchedStorage",
    "Entry",
    "Files",
    "HookDao",
    "HookStorage",
    "HookTable",
    "JsonDocument",
    "JsonNode",
    "JsonShape",
    "JsonSyntax",
    "check_filter",
    "commit",
    "dispatch_command",
    "ensure_writable",
    "hook_record",
    "launcher_changes",
    "manifest_text",
    "parse_filter",
    "parse_manifest",
    "point_launcher",
    "repo_lock",
    "tool_matcher",
]
