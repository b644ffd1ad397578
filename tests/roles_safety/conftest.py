"""Firing a safety role's hook as a brain would."""

import json
import tomllib
from importlib.resources import files

import pytest


@pytest.fixture
def fire():
    """Run the command in a role's role.toml. Gives the answer, flattened; `{}` is silence."""

    def run(repo, role, tool, cwd=None, **tool_input):
        declared = files("rhachet_roles_safety").joinpath(f"roles/{role}/role.toml").read_text()
        (hook,) = tomllib.loads(declared)["hooks"]["onBrain"]["onTool"]
        assert hook["filter"]["what"] == "*" or tool in hook["filter"]["what"].split("|")
        event = {
            "hook_event_name": "PreToolUse",
            "session_id": "test",
            "cwd": str(cwd or repo.root),
            "tool_name": tool,
            "tool_input": tool_input,
        }
        done = repo.run("sh", "-c", hook["command"], stdin=json.dumps(event))
        assert (done.returncode, done.stderr) == (0, "")
        out = json.loads(done.stdout or "{}")
        specific = out.get("hookSpecificOutput", {})
        answer = {
            "decision": specific.get("permissionDecision"),
            "reason": specific.get("permissionDecisionReason"),
            "context": specific.get("additionalContext"),
            "message": out.get("systemMessage"),
        }
        return {key: value for key, value in answer.items() if value is not None}

    return run


@pytest.fixture
def launched(repo):
    repo.add_launcher()
    return repo
