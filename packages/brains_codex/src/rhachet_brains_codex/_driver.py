"""Runs the real Codex against the scripted model."""

import json
from typing import Literal

from rhachet_probe import ABILITIES, Launch, Reply, Request, Setup, Step
from rhachet_runtime import Json


class CodexDriver:
    package = "@openai/codex"
    abilities = ABILITIES - {"agent result", "read"}

    def launch(self, setup: Setup) -> Launch:
        provider = {"name": "mock", "base_url": f"{setup.url}/v1", "env_key": "MOCK_API_KEY"}
        tables: dict[str, Json] = {
            "": {
                "model": "gpt-5.5",
                "model_provider": "mock",
                "approval_policy": "never",
                "sandbox_mode": "danger-full-access",
                "allow_login_shell": False,
            },
            "[model_providers.mock]": {**provider, "wire_api": "responses"},
            f"[projects.{json.dumps(str(setup.repo))}]": {"trust_level": "trusted"},
        }
        if setup.mcp:
            server = {"command": setup.mcp[0], "args": setup.mcp[1:], "required": True}
            tables["[mcp_servers.probe]"] = server
        lines = (
            line
            for header, table in tables.items()
            for line in (header, *(f"{key} = {json.dumps(value)}" for key, value in table.items()))
        )
        (setup.home / ".codex").mkdir(exist_ok=True)
        (setup.home / ".codex/config.toml").write_text("\n".join(lines) + "\n")
        # The flag waives the review for this one run, of the probe's own hooks.
        flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
        return Launch(
            [setup.program, "exec", *flags, "--", setup.prompt], {"MOCK_API_KEY": "dummy"}
        )

    def asker(self, request: Request) -> Literal["main", "agent", "side"]:
        if not request.body.get("tools"):
            return "side"
        return "agent" if "x-openai-subagent" in request.headers else "main"

    def reply(self, request: Request, step: Step) -> Reply:
        name = f"r{request.number}"
        content = [{"type": "output_text", "text": step.text}]
        item: Json = {"type": "message", "role": "assistant", "id": name, "content": content}
        if step.tool:
            item = {"call_id": f"call_{request.number}", **_call(step)}
        usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
        return [
            {"type": "response.created", "response": {"id": name}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": name, "usage": usage}},
        ]


def _call(step: Step) -> Json:
    given = step.input
    if step.tool == "Bash":
        where = {"workdir": given["cwd"]} if "cwd" in given else {}
        return _function("exec_command", {"cmd": given["command"], **where})
    if step.tool == "Agent":
        return {
            "namespace": "multi_agent_v1",
            **_function("spawn_agent", {"message": given["prompt"]}),
        }
    if step.tool.startswith("mcp__"):
        namespace, _, name = step.tool.rpartition("__")
        return {"namespace": namespace, **_function(name, given)}
    return {"type": "custom_tool_call", "name": "apply_patch", "input": _patch(step)}


def _function(name: str, arguments: Json) -> Json:
    return {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}


def _patch(step: Step) -> str:
    given = step.input
    if step.tool == "Patch":
        return str(given["patch"])
    if step.tool == "Write":
        body = f"*** Add File: {given['file_path']}\n{_marked('+', given['content'])}"
    else:
        hunk = _marked("-", given["old_string"]) + _marked("+", given["new_string"])
        body = f"*** Update File: {given['file_path']}\n@@\n{hunk}"
    return f"*** Begin Patch\n{body}*** End Patch\n"


def _marked(mark: str, text: str) -> str:
    return "".join(f"{mark}{line}\n" for line in text.splitlines())
