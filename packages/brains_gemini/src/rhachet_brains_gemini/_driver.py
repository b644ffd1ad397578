"""Runs the real Gemini CLI against the scripted model."""

import json
from typing import Literal

from rhachet_probe import ABILITIES, Launch, Reply, Request, Setup, Step
from rhachet_runtime import Json

from ._calls import TOOLS

_NATIVE = {tool.name: native for native, tool in reversed(TOOLS.items())}


class GeminiDriver:
    package = "@google/gemini-cli"
    abilities = ABILITIES - {"compaction hook", "patch", "subfolder"}

    def launch(self, setup: Setup) -> Launch:
        settings: Json = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"disableLoopDetection": True},
        }
        if setup.mcp:
            settings["mcpServers"] = {"probe": {"command": setup.mcp[0], "args": setup.mcp[1:]}}
        folder = setup.home / ".gemini"
        folder.mkdir(exist_ok=True)
        (folder / "settings.json").write_text(json.dumps(settings))
        (folder / "trustedFolders.json").write_text(json.dumps({str(setup.repo): "TRUST_FOLDER"}))
        argv = [setup.program, "--model", "gemini-2.5-flash", "--approval-mode", "yolo"]
        env = {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": setup.url,
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        return Launch([*argv, "--prompt", setup.prompt], env)

    def asker(self, request: Request) -> Literal["main", "agent", "side"]:
        if ":streamGenerateContent" not in request.path:
            return "side"
        return "agent" if '"complete_task"' in json.dumps(request.body.get("tools")) else "main"

    def reply(self, request: Request, step: Step) -> Reply:
        if ":countTokens" in request.path:
            return {"totalTokens": step.tokens}
        part: Json = {"text": step.text}
        if step.tool:
            part = {"functionCall": _call(step)}
        elif self.asker(request) == "agent":
            result = {"result": {"response": step.text}}
            part = {"functionCall": {"name": "complete_task", "args": result}}
        body = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens},
        }
        return [body] if ":streamGenerateContent" in request.path else body


def _call(step: Step) -> Json:
    if step.tool.startswith("mcp__"):
        return {"name": step.tool.replace("__", "_"), "args": step.input}
    name = _NATIVE[step.tool]
    arguments = TOOLS[name].to_native(step.input)
    if "cwd" in arguments:
        arguments["dir_path"] = arguments.pop("cwd")
    if step.tool == "Edit":
        arguments["instruction"] = "edit"
    if step.tool == "Agent":
        arguments = {"agent_name": "generalist", "prompt": arguments["prompt"]}
    return {"name": name, "args": arguments}
