"""The probe's hooks, written as for Claude Code. `hook.py NAME` logs its event and answers.

Markers are built in capitals from the event, so none can reach the model by another way.
"""

import json
import os
import sys
import time

name = sys.argv[1]
event = json.load(sys.stdin)
tool_input = event.get("tool_input", {})
command = tool_input.get("command", "")
path = tool_input.get("file_path", "")
with open(f".probe/{name}.jsonl", "a") as log:
    log.write(json.dumps(event) + "\n")


def answer(**fields: object) -> None:
    print(json.dumps({"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **fields}}))


def block(reason: str) -> None:
    print(reason, file=sys.stderr)
    sys.exit(2)


if name == "boot":
    print(f"[probe] BOOT-{event['source'].upper()}")
elif name == "talk" and event["prompt"] == "refuse me":
    block("PROMPT-REFUSED")
elif name == "talk":
    print(f"TALK-{event['prompt'].upper()}-END")
elif name == "shell" and "forbidden" in command:
    block(f"REFUSED-{command.upper()}")
elif name == "shell" and "silent" in command:
    sys.exit(2)
elif name == "shell" and "advise" in command:
    answer(additionalContext="ADVICE-BEFORE")
elif name == "shell" and "asked" in command:
    answer(permissionDecision="ask", permissionDecisionReason="ASK-FIRST")
elif name == "shell" and "original" in command:
    answer(updatedInput={**tool_input, "command": command.replace("original", "rewritten")})
elif name == "write" and os.path.isabs(path) and os.path.basename(path).startswith("denied"):
    answer(permissionDecision="deny", permissionDecisionReason="WRITE-DENIED")
elif name == "mcp" and tool_input.get("word") == "no":
    block(f"MCP-REFUSED-{event['tool_name'].upper()}")
elif name == "after" and event["tool_name"] == "Write" and os.path.isabs(path):
    answer(additionalContext=f"AFTER-{os.path.basename(path)}-{tool_input['content']}".upper())
elif name == "after" and event["tool_name"].startswith("mcp__"):
    answer(additionalContext="AFTER-MCP")
elif name == "after" and "objected" in command:
    block(f"OBJECTION-{event['tool_response']['stdout']}!")
elif name == "stop" and os.path.exists(".probe/never-stop"):
    block("NOT-YET")
elif name == "stop" and os.path.exists(".probe/slow-stop"):
    time.sleep(3)
    os.rename(".probe/slow-stop", ".probe/stop-finished")
elif name == "stop" and os.path.exists(".probe/stop-once") and not event["stop_hook_active"]:
    block("ONE-MORE-THING")
