"""Runs the real Claude Code against the scripted model."""

import json
from pathlib import Path
from typing import Literal

from rhachet_probe import ABILITIES, Launch, Reply, Request, Setup, Step
from rhachet_runtime import Json


def offline_env(url: str, home: Path) -> dict[str, str]:
    """Makes it talk to `url` alone, with a dummy key."""
    return {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CLAUDE_CODE_TMPDIR": str(home),
    }


class ClaudeCodeDriver:
    package = "@anthropic-ai/claude-code"
    abilities = ABILITIES - {"dispatch", "patch", "subfolder"}

    def launch(self, setup: Setup) -> Launch:
        self._repo = setup.repo
        argv = [
            setup.program,
            "--permission-mode=default",
            "--allowedTools=Bash,Edit,Read,Write,Agent,mcp__probe",
            "--no-session-persistence",
        ]
        if setup.mcp:
            server = {"command": setup.mcp[0], "args": setup.mcp[1:]}
            argv.append("--mcp-config=" + json.dumps({"mcpServers": {"probe": server}}))
        return Launch([*argv, "-p", "--", setup.prompt], offline_env(setup.url, setup.home))

    def asker(self, request: Request) -> Literal["main", "agent", "side"]:
        last = json.dumps(request.body.get("messages", [])[-2:])
        if not request.body.get("tools") or "create a detailed summary" in last:
            return "side"
        return "agent" if "x-claude-code-agent-id" in request.headers else "main"

    def reply(self, request: Request, step: Step) -> Reply:
        if "count_tokens" in request.path:
            return {"input_tokens": step.tokens}
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": step.text}
        if step.tool:
            block = {
                "type": "tool_use",
                "id": f"toolu_{request.number}",
                "name": step.tool,
                "input": {},
            }
            delta = {"type": "input_json_delta", "partial_json": json.dumps(self._input(step))}
        usage = {"input_tokens": step.tokens, "output_tokens": 1}
        message: Json = {
            "id": f"msg_{request.number}",  # replies that share an id are merged
            "type": "message",
            "role": "assistant",
            "model": request.body.get("model"),
            "content": [],
            "usage": usage,
        }
        end = {"stop_reason": "tool_use" if step.tool else "end_turn"}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": end, "usage": usage},
            {"type": "message_stop"},
        ]

    def _input(self, step: Step) -> Json:
        # Its shell stays in the folder of the last `cd`, so it needs no `cwd`.
        arguments = {key: value for key, value in step.input.items() if key != "cwd"}
        if "file_path" in arguments:
            arguments["file_path"] = str(self._repo / arguments["file_path"])
        if step.tool == "Agent":
            arguments["subagent_type"] = "general-purpose"
        return arguments
