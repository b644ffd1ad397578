"""Gemini CLI's events in the hook protocol, and verdicts in Gemini CLI's terms.

Synced repos name this module, so its name is part of their format.
"""

import os

from rhachet_runtime import PROTOCOL_EVENTS, Json, State, Tool, Verdict, tool_response

DEFERS_CONTEXT = True

EVENTS = {
    "onBoot": "SessionStart",
    "onTalk": "BeforeAgent",
    "onTool.before": "BeforeTool",
    "onTool.after": "AfterTool",
    "onStop": "AfterAgent",
    "onCompact": "PreCompress",
    "onExit": "SessionEnd",
}
_GREP = Tool("Grep", dir_path="path", include_pattern="glob")
TOOLS = {
    "run_shell_command": Tool("Bash", "dir_path", is_background="run_in_background"),
    "write_file": Tool("Write"),
    "replace": Tool("Edit", "instruction", allow_multiple="replace_all"),
    "read_file": Tool("Read"),
    "glob": Tool("Glob", dir_path="path"),
    "grep_search": _GREP,
    "search_file_content": _GREP,
    "web_fetch": Tool("WebFetch"),
    "google_web_search": Tool("WebSearch"),
    "write_todos": Tool("TodoWrite"),
    "invoke_agent": Tool("Agent", agent_name="subagent_type"),
    "activate_skill": Tool("Skill", name="skill"),
    "enter_plan_mode": Tool("EnterPlanMode"),
    "exit_plan_mode": Tool("ExitPlanMode"),
    "ask_user": Tool("AskUserQuestion"),
}

_NAMES = {native: PROTOCOL_EVENTS[moment] for moment, native in EVENTS.items()}
_SNAPSHOT = "<state_snapshot>"


def decode(native: Json, root: str) -> list[Json]:
    kind = native["hook_event_name"]
    event = {
        "hook_event_name": _NAMES.get(kind, "SessionStart"),
        "session_id": native.get("session_id", ""),
        "cwd": native.get("cwd") or root,
    }
    event |= {key: native[key] for key in ("source", "trigger", "reason") if key in native}
    if kind == "BeforeModel":
        # SessionStart does not fire after compression, but a new snapshot shows that one happened.
        snapshot = _snapshot(native)
        is_new = snapshot and snapshot != State(root, event["session_id"]).get("snapshot")
        return [event | {"source": "compact"}] if is_new else []
    if kind == "PreCompress" and native.get("trigger") != "manual":
        return []
    if kind == "BeforeAgent":
        prompt = native.get("prompt", "")
        if prompt.startswith("<hook_context>"):  # headless, boot context leads the prompt
            prompt = prompt.partition("</hook_context>")[2].removeprefix("\n\n")
        event["prompt"] = prompt
    elif kind == "AfterAgent":
        event["last_assistant_message"] = native.get("prompt_response", "")
    elif kind in ("BeforeTool", "AfterTool"):
        event |= _call(native, event["cwd"])
    return [event] if kind in _NAMES else []


def encode(native: Json, verdict: Verdict, root: str) -> Json:
    kind = native["hook_event_name"]
    out: Json = {"systemMessage": verdict.notice} if verdict.notice else {}
    if verdict.decision == "deny":
        out |= {"decision": "deny", "reason": verdict.reason}
    elif kind == "BeforeModel":
        out |= _with_boot_text(native, verdict.context, root)
    elif verdict.updated_input is not None:
        arguments = _tool(native).to_native(verdict.updated_input, native["tool_input"])
        out["hookSpecificOutput"] = {"tool_input": arguments}
    elif verdict.context and (error := _error(native)):
        # Of a failed call the model sees only the error, which a deny replaces.
        out |= {"decision": "deny", "reason": f"{error.get('message')}\n\n{verdict.context}"}
    elif verdict.context:
        out["hookSpecificOutput"] = {"additionalContext": verdict.context}
    return out


def _tool(native: Json) -> Tool:
    if mcp := native.get("mcp_context"):
        return Tool(f"mcp__{mcp['server_name']}__{mcp['tool_name']}")
    return TOOLS.get(native["tool_name"]) or Tool(native["tool_name"])


def _error(native: Json) -> Json:
    return native.get("tool_response", {}).get("error") or {}


def _call(native: Json, cwd: str) -> Json:
    tool = _tool(native)
    tool_input = tool.to_protocol(native.get("tool_input") or {}, cwd)
    call: Json = {"tool_name": tool.name, "tool_input": tool_input}
    if tool.name == "Bash" and isinstance(folder := tool_input.get("dir_path"), str):
        call["cwd"] = os.path.normpath(os.path.join(cwd, folder))
    if tool.name == "WebFetch":  # its addresses are inside its prompt
        words = str(tool_input.get("prompt", "")).split()
        tool_input.setdefault("url", next((word for word in words if "://" in word), ""))
    if "tool_response" in native:
        output = _output(tool.name, native["tool_response"])
        call["tool_response"] = tool_response(tool.name, tool_input, output)
        call |= {"tool_failed": True} if _error(native) else {}
    return call


def _output(name: str, response: Json) -> str:
    shown, content = response.get("returnDisplay"), response.get("llmContent")
    if name == "Bash" and isinstance(shown, str):
        return shown
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text", "") if isinstance(part, dict) else part or "" for part in parts)
    text = "\n".join(texts)
    return text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")


def _snapshot(native: Json) -> str:
    """The summary that stands in for the history, if there is one."""
    for message in native["llm_request"]["messages"][:2]:
        _, found, after = str(message.get("content")).partition(_SNAPSHOT)
        if found and "</state_snapshot>" in after:
            return after.partition("</state_snapshot>")[0] or " "
    return ""


def _with_boot_text(native: Json, fresh: str, root: str) -> Json:
    """An added message lasts for one request, so the text is kept and added to each."""
    if not (snapshot := _snapshot(native)):
        return {}
    state = State(root, native.get("session_id", ""))
    if snapshot != state.get("snapshot"):
        state.put("boot", fresh)
        state.put("snapshot", snapshot)
    if not (text := fresh or state.get("boot")):
        return {}
    added = {"role": "user", "content": f"<hook_context>{text}</hook_context>"}
    return {
        "hookSpecificOutput": {
            "llm_request": {"messages": [*native["llm_request"]["messages"], added]}
        }
    }
