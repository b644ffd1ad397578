"""Codex's events in the hook protocol, and verdicts in the shapes that Codex honours.

Synced repos name this module, so its name is part of their format.
"""

from rhachet_runtime import Json, Tool, Verdict, tool_response

TOOLS = {
    "Bash": Tool("Bash"),
    "spawn_agent": Tool("Agent", message="prompt", agent_type="subagent_type"),
}


def decode(native: Json, root: str) -> list[Json]:
    """Codex has the protocol's event names and most of its fields."""
    event = {key: value for key, value in native.items() if key != "transcript_path"}
    event["cwd"] = cwd = native.get("cwd") or root
    if native["hook_event_name"] == "UserPromptSubmit" and "agent_id" in native:
        return []  # a sub-agent's task is not the user's prompt
    if "tool_name" not in native:
        return [event]
    if native["tool_name"] == "apply_patch":
        from rhachet_runtime import patch_calls

        calls = patch_calls(native["tool_input"]["command"], cwd)
    else:
        tool = _tool(native)
        calls = [
            {"tool_name": tool.name, "tool_input": tool.to_protocol(native["tool_input"], cwd)}
        ]
    if isinstance(output := native.get("tool_response"), str):
        for call in calls:
            call["tool_response"] = tool_response(call["tool_name"], call["tool_input"], output)
    return [event | call for call in calls]


def encode(native: Json, verdict: Verdict, root: str) -> Json:
    """Codex discards an answer that has one key too many, and then runs the tool."""
    kind = native["hook_event_name"]
    out: Json = {"systemMessage": verdict.notice} if verdict.notice else {}
    specific: Json = {"additionalContext": verdict.context} if verdict.context else {}
    if verdict.decision == "deny" and kind == "PreToolUse":
        specific = {"permissionDecision": "deny", "permissionDecisionReason": verdict.reason}
    elif verdict.decision == "deny":
        return out | {"decision": "block", "reason": verdict.reason}
    elif verdict.updated_input is not None:
        # Codex takes a rewrite only with `allow`, and `allow` only with a rewrite.
        arguments = _tool(native).to_native(verdict.updated_input)
        specific |= {"permissionDecision": "allow", "updatedInput": arguments}
    if specific:
        out["hookSpecificOutput"] = {"hookEventName": kind, **specific}
    return out


def _tool(native: Json) -> Tool:
    return TOOLS.get(native["tool_name"]) or Tool(native["tool_name"])
