"""Send protocol events through hooks."""

import json
import os

from ._protocol import PROTOCOL_EVENTS, Json, shell_prefix
from ._spawn import Job, run_all
from ._verdict import Verdict, judge, merge


def fire(
    hooks: list[Json], events: list[Json], root: str
) -> tuple[Verdict, list[tuple[Json, Job, Verdict]]]:
    """Run each matching hook on each event. Gives the merged verdict, and each run in order."""
    runs: list[tuple[Json, str, Job]] = []
    for event in events:
        stdin = b""
        for hook in _matching(hooks, event, root):
            stdin = stdin or _encode(event)
            job = Job(shell_prefix(hook["author"]) + hook["command"], stdin, hook["timeout"])
            runs.append((hook, event["hook_event_name"], job))
    if runs:
        run_all([job for _, _, job in runs], {**os.environ, "CLAUDE_PROJECT_DIR": root})
    judged = [
        (hook, job, judge(hook, name, job.code, _decode(job.stdout), _decode(job.stderr)))
        for hook, name, job in runs
    ]
    return merge([verdict for _, _, verdict in judged]), judged


def _matching(hooks: list[Json], event: Json, root: str) -> list[Json]:
    found = []
    matches: dict[str, bool] = {"*": True}
    for hook in hooks:
        tools = hook.get("filter")
        moment = f"{hook['event']}.{tools['when']}" if tools else hook["event"]
        if PROTOCOL_EVENTS[moment] != event["hook_event_name"]:
            continue
        what = tools["what"] if tools else "*"
        if what not in matches:
            from ._filters import Filter

            matches[what] = Filter(what).matches(event["tool_name"], event["tool_input"], root)
        if matches[what]:
            found.append(hook)
    return found


def _encode(event: Json) -> bytes:
    """One compact line of UTF-8, as Claude Code sends it: scripts grep it."""
    line = json.dumps(event, ensure_ascii=False, separators=(",", ":")) + "\n"
    return line.encode(errors="backslashreplace")


def _decode(output: bytearray) -> str:
    return output.decode(errors="replace")
