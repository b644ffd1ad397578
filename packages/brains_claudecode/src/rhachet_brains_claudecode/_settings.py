"""Open `settings.json`, refusing what would make Claude Code ignore the whole file."""

from collections.abc import Mapping

from rhachet_store import Files, HookTable, JsonDocument, JsonNode, JsonSyntax

from ._profile import SETTINGS

SYNTAX = JsonSyntax(bom=True, blank=True)

_HINT = "fix it there; as it is, Claude Code ignores the whole file, permissions included"
# Elsewhere Claude Code skips a malformed entry, and loads the rest.
_STRICT_EVENTS = ("PreToolUse", "PermissionRequest")
_BODIES = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url"}
_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    bool: "true or false",
    int: "a whole number",
}
_TYPES = {
    "permissions": dict,
    "env": dict,
    "statusLine": dict,
    "sandbox": dict,
    "model": str,
    "outputStyle": str,
    "enabledPlugins": dict,
    "cleanupPeriodDays": int,
    "disableAllHooks": bool,
    "includeCoAuthoredBy": bool,
    "enableAllProjectMcpServers": bool,
}
_PERMISSION_TYPES = {"allow": list, "deny": list, "ask": list}
_HANDLER_TYPES = {"if": str, "statusMessage": str, "async": bool, "once": bool, "args": list}


def user_settings(env: Mapping[str, str]) -> str:
    folder = env.get("CLAUDE_CONFIG_DIR") or f"{env.get('HOME', '')}/.claude"
    return f"{folder}/settings.json"


def open_settings(files: Files, path: str = SETTINGS) -> HookTable:
    document = files.json(path, SYNTAX)
    _check_types(document, document.root, _TYPES)
    if permissions := document.root.get("permissions"):
        _check_types(document, permissions, _PERMISSION_TYPES)
    table = HookTable(document)
    for event, groups in table.events().items():
        if event in _STRICT_EVENTS and groups.value is not None:
            _expect(document, groups, list, f'"{event}"')
            for group in groups.children():
                _check_group(document, group, event)
    return table


def _check_group(document: JsonDocument, group: JsonNode, event: str) -> None:
    _expect(document, group, dict, f"a {event} group")
    _check_types(document, group, {"matcher": str, "hooks": list})
    handlers = group.get("hooks")
    if handlers is None:
        raise document.error(group, f'a {event} group has no "hooks" list of handlers', _HINT)
    for handler in handlers.children():
        _expect(document, handler, dict, f"a {event} handler")
        _check_types(document, handler, _HANDLER_TYPES)
        if fault := _handler_fault(handler):
            raise document.error(handler, f"a {event} handler {fault}", _HINT)


def _handler_fault(handler: JsonNode) -> str | None:
    kind, timeout = handler.value.get("type"), handler.value.get("timeout", 1)
    if kind not in (*_BODIES, "mcp_tool"):
        return f'needs a "type" of {", ".join(_BODIES)} or mcp_tool'
    if kind in _BODIES and not isinstance(handler.value.get(_BODIES[kind]), str):
        return f'needs a "{_BODIES[kind]}" string'
    if type(timeout) not in (int, float) or timeout <= 0:
        return 'needs its "timeout" to be a number of seconds above zero'
    if handler.value.get("onFailure", "block") not in ("block", "continue"):
        return 'needs its "onFailure" to be "block" or "continue"'
    return None


def _check_types(document: JsonDocument, parent: JsonNode, types: Mapping[str, type]) -> None:
    for key, kind in types.items():
        if key in parent.value and (member := parent.get(key)):
            _expect(document, member, kind, f'"{key}"')


def _expect(document: JsonDocument, node: JsonNode, kind: type, name: str) -> None:
    if not isinstance(node.value, kind):
        raise document.error(node, f"{name} must be {_NAMES[kind]}", _HINT)
