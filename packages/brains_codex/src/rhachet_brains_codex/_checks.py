"""What makes Codex drop the whole of `hooks.json`."""

import re

from rhachet_domain import ConfigError
from rhachet_runtime import PROTOCOL_EVENTS
from rhachet_store import HookTable, JsonDocument, JsonNode

_HINT = "fix it there; as it is, Codex ignores the whole file"
_TYPES = ("command", "prompt", "agent", "mcp_tool")
_EVENTS = (
    *PROTOCOL_EVENTS.values(),
    *("PermissionRequest", "PostCompact", "SubagentStart", "SubagentStop"),
)


def check(table: HookTable, text: str) -> None:
    document = table.document
    if bad := re.search("[\udc80-\udcff]", text):
        where = f"{document.path}:{text.count(chr(10), 0, bad.start()) + 1}"
        raise ConfigError("the text is not UTF-8", hint=_HINT, where=where)
    for member in _members(document, document.root, ("description", "hooks")):
        if member.key not in ("description", "hooks"):
            cause = f'"{member.key}" is not allowed at the top, only "description" and "hooks"'
            raise document.error(member, cause, _HINT)
        if member.key == "description" and not isinstance(member.value, str | None):
            raise document.error(member, '"description" must be a string', _HINT)
    hooks = document.root.get("hooks")
    for groups in _members(document, hooks, _EVENTS) if hooks else ():
        if groups.key in _EVENTS:
            for group in _objects(document, groups):
                _members(document, group, ("matcher", "hooks"))
                if not isinstance(group.value.get("matcher"), str | None):
                    raise document.error(group, '"matcher" must be a string', _HINT)
                handlers = group.get("hooks")
                for handler in _objects(document, handlers) if handlers else ():
                    _check_handler(document, handler)


def _check_handler(document: JsonDocument, handler: JsonNode) -> None:
    _members(document, handler, ("type", "command", "timeout"))
    kind, timeout = handler.value.get("type"), handler.get("timeout")
    if kind not in _TYPES:
        raise document.error(handler, f'a handler needs a "type" of {", ".join(_TYPES)}', _HINT)
    if kind == "command" and not isinstance(handler.value.get("command"), str):
        raise document.error(handler, 'a handler needs a "command" string', _HINT)
    seconds = timeout.value if timeout else None
    if timeout and seconds is not None and not (type(seconds) is int and 0 <= seconds < 2**64):
        raise document.error(timeout, '"timeout" must be a whole number of seconds', _HINT)


def _members(document: JsonDocument, node: JsonNode, once: tuple[str, ...]) -> list[JsonNode]:
    for member in node.children():
        if member.key in once and node.get(member.key or "") is not member:
            raise document.error(member, f'the key "{member.key}" is a duplicate', _HINT)
    return node.children()


def _objects(document: JsonDocument, node: JsonNode) -> list[JsonNode]:
    if not isinstance(node.value, list) or not all(isinstance(each, dict) for each in node.value):
        raise document.error(node, f'"{node.key}" must be a list of objects', _HINT)
    return node.children()
