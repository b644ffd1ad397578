"""The plugin's events in the hook protocol, and verdicts as the plugin takes them.

Synced repos hold a copy of the plugin and name this module, so both the name and the messages
are part of their format.
"""

import os
import re

from rhachet_runtime import PROTOCOL_EVENTS, Json, Tool, Verdict, tool_response

TOOLS = {
    "bash": Tool("Bash", "workdir"),
    "read": Tool("Read", filePath="file_path"),
    "write": Tool("Write", filePath="file_path"),
    "edit": Tool(
        "Edit",
        filePath="file_path",
        oldString="old_string",
        newString="new_string",
        replaceAll="replace_all",
    ),
    "glob": Tool("Glob"),
    "grep": Tool("Grep", include="glob"),
    "webfetch": Tool("WebFetch", "format"),
    "websearch": Tool("WebSearch"),
    "skill": Tool("Skill", name="skill"),
    "todowrite": Tool("TodoWrite"),
    "task": Tool("Agent"),
    "question": Tool("AskUserQuestion"),
}


def decode(native: Json, root: str) -> list[Json]:
    cwd = native["directory"]
    event = {
        "hook_event_name": PROTOCOL_EVENTS[native["event"]],
        "session_id": native["sessionID"],
        "cwd": cwd,
    }
    event |= {
        key: native[key] for key in ("source", "prompt", "trigger", "reason") if key in native
    }
    if "tool" not in native:
        return [event]
    event["tool_use_id"] = native.get("callID")
    arguments = native.get("args") or {}
    if native["tool"] == "apply_patch":
        from rhachet_runtime import patch_calls

        calls = patch_calls(str(arguments.get("patchText", "")), cwd)
    else:
        tool = _tool(native)
        calls = [{"tool_name": tool.name, "tool_input": tool.to_protocol(arguments, cwd)}]
    if native["tool"] == "bash" and isinstance(folder := arguments.get("workdir"), str):
        event["cwd"] = os.path.normpath(os.path.join(cwd, folder))
    if native["event"] == "onTool.after":
        for call in calls:
            call["tool_response"] = _response(call, native.get("result") or {})
    return [event | call for call in calls]


def encode(native: Json, verdict: Verdict, root: str) -> Json:
    out: Json = {"context": verdict.context, "notice": verdict.notice}
    if verdict.decision == "deny":
        out["block"] = verdict.reason
    elif verdict.updated_input is not None:
        out["args"] = _tool(native).to_native(verdict.updated_input, native["args"])
    return out


def _tool(native: Json) -> Tool:
    """An MCP tool is `SERVER_TOOL`, with nothing to mark it but the configured servers."""
    name = native["tool"]
    if name in TOOLS:
        return TOOLS[name]
    for server in sorted(native.get("servers", ()), key=len, reverse=True):
        server = re.sub(r"[^A-Za-z0-9_-]", "_", server)
        if name.startswith(server + "_"):
            return Tool(f"mcp__{server}__{name[len(server) + 1 :]}")
    return Tool(name)


def _response(call: Json, result: Json) -> Json:
    if "content" in result:
        return result
    output = str(result.get("output", ""))
    if call["tool_name"] == "Read":
        output = "\n".join(re.findall(r"(?m)^\d+: ?(.*)", output))
    elif call["tool_name"] == "Agent" and "<task_result>" in output:
        output = output.partition("<task_result>")[2].rpartition("</task_result>")[0].strip()
    elif call["tool_name"] == "Bash" and output == "(no output)":
        output = ""
    return tool_response(call["tool_name"], call["tool_input"], output)
