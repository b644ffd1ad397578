"""Runs the real opencode against the scripted model."""

import json
from typing import Literal

from rhachet_probe import ABILITIES, Launch, Reply, Request, Setup, Step
from rhachet_runtime import Json

from .dialect import TOOLS

_NATIVE = {tool.name: native for native, tool in TOOLS.items()}


class OpencodeDriver:
    package = "opencode-ai"
    abilities = ABILITIES

    def launch(self, setup: Setup) -> Launch:
        model = "gpt-5" if setup.patches else "scripted"  # only GPT models get apply_patch
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{setup.url}/v1", "apiKey": "dummy"},
            "models": {model: {"limit": {"context": 200_000, "output": 8_000}}},
        }
        config: Json = {"model": f"mock/{model}", "provider": {"mock": provider}}
        if setup.mcp:
            config["mcp"] = {"probe": {"type": "local", "command": setup.mcp}}
        (models := setup.home / "models.json").write_text("{}")
        env = {
            "OPENCODE_CONFIG_CONTENT": json.dumps(config),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_MODELS_PATH": str(models),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",  # or plugins wait a minute for an install
        }
        return Launch([setup.program, "run", "--auto", "--title=probe"], env, setup.prompt)

    def asker(self, request: Request) -> Literal["main", "agent", "side"]:
        if not request.body.get("tools"):
            return "side"
        return "agent" if "x-parent-session-id" in request.headers else "main"

    def reply(self, request: Request, step: Step) -> Reply:
        delta: Json = {"role": "assistant", "content": step.text}
        if step.tool:
            call = {"index": 0, "id": f"call_{request.number}", "type": "function"}
            delta = {"role": "assistant", "tool_calls": [{**call, "function": _function(step)}]}
        end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step.tool else "stop"}
        usage = {"prompt_tokens": step.tokens, "completion_tokens": 1}
        head = {"id": f"chat_{request.number}", "object": "chat.completion.chunk"}
        return [
            {**head, "choices": [{"index": 0, "delta": delta}]},
            {**head, "choices": [end], "usage": usage},
        ]


def _function(step: Step) -> Json:
    if step.tool == "Patch":
        name, arguments = "apply_patch", {"patchText": step.input["patch"]}
    elif step.tool.startswith("mcp__"):
        name, arguments = step.tool.removeprefix("mcp__").replace("__", "_"), step.input
    else:
        name = _NATIVE[step.tool]
        arguments = TOOLS[name].to_native(step.input)
    if "cwd" in arguments:
        arguments["workdir"] = arguments.pop("cwd")
    if step.tool == "Agent":
        arguments["subagent_type"] = "general"
    return {"name": name, "arguments": json.dumps(arguments)}
