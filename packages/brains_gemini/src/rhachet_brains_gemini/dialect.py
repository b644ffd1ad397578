"""Gemini CLI's events in the hook protocol, and verdicts in Gemini CLI's terms.

Synced repos name this module, so its name is part of their format.
"""

from rhachet_runtime import PROTOCOL_EVENTS, Json, State, Verdict

from . import _calls, _session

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

_NAMES = {native: PROTOCOL_EVENTS[moment] for moment, native in EVENTS.items()}


def decode(native: Json, root: str) -> list[Json]:
    kind = native["hook_event_name"]
    event = {
        "hook_event_name": _NAMES.get(kind, "SessionStart"),
        "session_id": native.get("session_id", ""),
        "cwd": native.get("cwd") or root,
    }
    event |= {key: native[key] for key in ("source", "trigger", "reason") if key in native}
    if kind in ("BeforeTool", "AfterTool"):
        return [event | call for call in _calls.calls_of(native, event["cwd"])]
    if kind == "BeforeModel":
        is_boot = _session.is_newly_compressed(native, State(root, event["session_id"]))
        return [event | {"source": "compact"}] if is_boot else []
    if kind == "SessionEnd" and _session.just_ended(native, root):
        return []
    if kind == "PreCompress" and native.get("trigger") != "manual":
        return []
    if kind == "BeforeAgent":
        event["prompt"] = prompt = native.get("prompt", "")
        if prompt.startswith("<hook_context>"):  # from a SessionStart hook of the user's, headless
            event["prompt"] = prompt.partition("</hook_context>")[2].removeprefix("\n\n")
    if kind == "AfterAgent":
        event["last_assistant_message"] = native.get("prompt_response", "")
    return [event] if kind in _NAMES else []


def encode(native: Json, verdict: Verdict, root: str) -> Json:
    kind, context = native["hook_event_name"], verdict.context
    state = State(root, native.get("session_id", ""))
    out: Json = {"systemMessage": verdict.notice} if verdict.notice else {}
    if verdict.decision == "deny":
        return out | {"decision": "deny", "reason": verdict.reason}
    if kind == "BeforeModel":
        return out | _session.with_boot_text(native, context, state)
    if kind in ("SessionStart", "BeforeAgent"):
        context = _session.with_first_prompt(kind, context, state)
    elif kind == "SessionEnd":
        _session.note_the_end(native, root)
    elif kind == "BeforeTool":
        if updated := verdict.updated_input or _calls.pinned_input(
            native, native.get("cwd") or root
        ):
            arguments = _calls.tool_of(native).to_native(updated, native["tool_input"])
            out["hookSpecificOutput"] = {"tool_input": arguments}
    elif context and (error := _calls.error_of(native)):
        # Of a failed call the model sees only the error, which a deny replaces.
        return out | {"decision": "deny", "reason": f"{error.get('message')}\n\n{context}"}
    return out | ({"hookSpecificOutput": {"additionalContext": context}} if context else {})
