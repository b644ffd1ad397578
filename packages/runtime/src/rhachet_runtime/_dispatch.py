"""One firing on a brain that has a dialect: its event in, hooks run, its answer out."""

import json
import os
import sys

from ._entry import fail, load_site
from ._fire import fire
from ._protocol import MANIFEST_VERSION, Json
from ._state import State
from ._verdict import Verdict, join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_MAX_CONTINUATIONS = 8


def serve(root: str, source: str) -> int:
    """`source` is the manifest's path under `root`, or `-` for the first line of stdin."""
    if source == "-":
        manifest = json.loads(sys.stdin.buffer.readline())
    else:
        with open(os.path.join(root, source), "rb") as file:
            manifest = json.loads(file.read())
    if manifest["version"] != MANIFEST_VERSION:
        return fail(
            f"this repo's hooks are off: they are in format {manifest['version']}, "
            f"and this rhachet reads format {MANIFEST_VERSION}",
            "upgrade rhachet",
        )
    dialect = _load(manifest["dialect"])
    if dialect is None:
        package = manifest["dialect"].partition(".")[0].replace("_", "-")
        return fail(
            f"{package} is not installed, so this repo's hooks are off",
            "install it beside rhachet",
        )
    native = json.loads(sys.stdin.buffer.read().decode(errors="replace"))
    events = dialect.decode(native, root)
    verdict = _settle(dialect, manifest["hooks"], events, root) if events else Verdict()
    sys.stdout.write(json.dumps(dialect.encode(native, verdict, root)))
    return 0


def _load(name: str) -> "ModuleType | None":
    try:
        __import__(name)
    except ModuleNotFoundError:
        return _load(name) if load_site() else None
    return sys.modules[name]


def _settle(dialect: "ModuleType", hooks: list[Json], events: list[Json], root: str) -> Verdict:
    """Fire the hooks, and even out what differs between brains."""
    event = events[0]
    name = event["hook_event_name"]
    state = State(root, event["session_id"])
    if name == "Stop":
        return _stop(hooks, event, root, state)
    if name == "UserPromptSubmit" and _is_continuation(event["prompt"], state):
        return Verdict()

    verdict, _ = fire(hooks, [each for each in events if not each.get("tool_failed")], root)
    if name == "PreToolUse":
        _refuse_what_cannot_be_done(verdict, dialect, event)
    if name == "PostToolUse" and verdict.decision == "deny":
        # A brain's own block would replace the tool's output.
        verdict.context = join([verdict.reason, verdict.context])
        verdict.decision = verdict.reason = ""
    if getattr(dialect, "DEFERS_CONTEXT", False):
        _defer_context(verdict, event, state)
    if name == "SessionEnd":
        state.clear()
    return verdict


def _refuse_what_cannot_be_done(verdict: Verdict, dialect: "ModuleType", event: Json) -> None:
    if verdict.decision == "ask" and not getattr(dialect, "CAN_ASK", False):
        verdict.decision = "deny"
        verdict.reason += (
            "\n\nA hook wants the user to approve this call. This agent cannot ask for approval,"
            " so the call was denied. Tell the user."
        )
    if verdict.updated_input is not None and event.get("from_patch"):
        verdict.decision = "deny"
        verdict.reason = (
            "A hook rewrote this change, and a patch cannot be rewritten for you, so it was denied."
            f" Send it again as the hook has it: {json.dumps(verdict.updated_input)[:10_000]}"
        )
    if verdict.decision == "deny":
        verdict.reason = join([verdict.reason, verdict.context])
        verdict.context, verdict.updated_input = "", None


def _defer_context(verdict: Verdict, event: Json, state: State) -> None:
    """Keep a before hook's context until its tool has run."""
    given = {**event.get("tool_input", {}), **(verdict.updated_input or {})}
    call = f"{event.get('tool_name')}-{given.get('command') or given.get('file_path')}"
    key = f"context-{event.get('tool_use_id') or call}"
    if event["hook_event_name"] == "PreToolUse" and verdict.context:
        state.add(key, verdict.context + "\n\n")
        verdict.context = ""
    elif event["hook_event_name"] == "PostToolUse":
        verdict.context = join([state.take(key).strip(), verdict.context])


def _stop(hooks: list[Json], event: Json, root: str, state: State) -> Verdict:
    kept = state.take("stops")
    state.take("continuation")
    # A dialect says False only when it knows that a new prompt began.
    count = int(kept) if kept.isdigit() and event.get("stop_hook_active") is not False else 0
    verdict, _ = fire(hooks, [{**event, "stop_hook_active": count > 0}], root)
    if verdict.decision != "deny":
        return verdict
    if count >= _MAX_CONTINUATIONS:
        why = f"it has continued the agent {_MAX_CONTINUATIONS} times"
    elif not state.put("stops", str(count + 1)):
        why = "its continuations cannot be counted: .agent/.rhachet is not writable"
    else:
        state.put("continuation", verdict.reason)
        return verdict
    verdict.failures.append(f"a stop hook was overruled, because {why}: {verdict.reason}")
    verdict.decision = verdict.reason = ""
    return verdict


def _is_continuation(prompt: str, state: State) -> bool:
    reason = state.take("continuation")
    if reason and reason in prompt:
        return True
    state.take("stops")
    return False
