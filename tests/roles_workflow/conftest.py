"""A bundled role, linked into a scratch repo and fired as a brain would fire it."""

import json
import re
import shutil
import tomllib
from importlib.resources import files
from types import SimpleNamespace

import pytest

from rhachet_runtime import LAUNCHER, PROTOCOL_EVENTS, Filter


class Linked:
    def __init__(self, repo, slug):
        self.repo = repo
        self.slug = slug
        self.folder = repo.root / f".agent/repo=workflow/role={slug}"
        repo.add_launcher()
        shutil.copytree(files("rhachet_roles_workflow") / "roles" / slug, self.folder)
        self.hooks = tomllib.loads((self.folder / "role.toml").read_text())["hooks"]["onBrain"]

    def command_for(self, event):
        """The command that role.toml declares for this event, if it declares one."""
        for name, hooks in self.hooks.items():
            for hook in hooks:
                only = hook.get("filter")
                moment = f"{name}.{only.get('when', 'before')}" if only else name
                if PROTOCOL_EVENTS[moment] == event["hook_event_name"] and (
                    not only or Filter(only["what"]).names_tool(event["tool_name"])
                ):
                    return hook["command"]
        return None

    def fire(self, hook_event_name, **fields):
        """The hook's answer, after checking that it keeps to the protocol."""
        event = {"hook_event_name": hook_event_name, "session_id": "s1", "cwd": str(self.repo.root)}
        event |= fields
        output = ""
        if command := self.command_for(event):
            done = self.repo.run("sh", "-c", command, stdin=json.dumps(event))
            assert (done.returncode, done.stderr) == (0, "")
            output = done.stdout
        said = json.loads(output) if output.startswith("{") else {}
        specific = said.get("hookSpecificOutput", {})
        answer = SimpleNamespace(
            output=output,
            verdict=specific.get("permissionDecision", "none"),
            reason=specific.get("permissionDecisionReason", ""),
            context=specific.get("additionalContext", "") if said else output,
            message=said.get("systemMessage", ""),
        )
        assert answer.verdict in ("none", "deny") and "decision" not in said
        assert len(answer.context.encode("utf-16-le")) // 2 < 10_000
        assert not (answer.context and hook_event_name in ("PreCompact", "SessionEnd"))
        return answer

    def run(self, *args, **options):
        done = self.repo.run(self.repo.root / LAUNCHER, "run", self.slug, *args, **options)
        assert done.returncode == 0, done.stderr
        return done

    def refuse(self, *args, **options):
        """The error of a command that must fail cleanly."""
        done = self.repo.run(self.repo.root / LAUNCHER, "run", self.slug, *args, **options)
        assert (done.returncode, done.stdout) == (1, "")
        assert re.search(r"^error: .+\nhint: .+\n\Z", done.stderr, re.MULTILINE), done.stderr
        assert "RHACHET_DEBUG" not in done.stderr, done.stderr
        return done.stderr


@pytest.fixture
def link(repo):
    return lambda slug: Linked(repo, slug)
