"""We refuse, or `doctor` names, just the settings that make the real Claude Code drop the file."""

import json
import shutil

import pytest

from rhachet_brains_claudecode._complaints import complaints
from rhachet_brains_claudecode._shapes import SETTINGS_SHAPE
from rhachet_conformance import find_agent
from rhachet_domain import ConfigError

SETTINGS = ".claude/settings.json"

REFUSED = [
    {"permissions": {"defaultMode": "acceptedits"}},
    {"permissions": {"additionalDirectories": [1]}},
    {"cleanupPeriodDays": 0},
    {"cleanupPeriodDays": True},
    {"statusLine": {"command": "true"}},
    {"enabledPlugins": {"a@b": "yes"}},
    {"sandbox": {"enabled": "yes"}},
]
LEFT_TO_DOCTOR = [{"attribution": {"commit": False}}, {"defaultShell": "fish"}]
HARMLESS = [
    {"permissions": {"defaultMode": "manual", "allow": [1, "bash(x"]}},
    {"cleanupPeriodDays": 30.0, "attribution": False, "env": {"A": 1}},
    {"enabledPlugins": {"a@b": []}, "extraKnownMarketplaces": 1, "teammateMode": "x"},
]


def is_refused(adapter):
    try:
        adapter.dao.get.all()
    except ConfigError:
        return True
    return False


@pytest.mark.parametrize("settings", REFUSED + LEFT_TO_DOCTOR + HARMLESS, ids=json.dumps)
def test_doctor_finds_a_fault_just_when_the_hooks_do_not_fire(repo, play, settings):
    adapter = repo.adapter("claudecode")
    (repo.home / "claude").symlink_to(find_agent(adapter))
    repo.env["PATH"] += f":{repo.home}"
    repo.declare("a", ("onBoot", "touch fired"))
    repo.rhachet("init", "--hooks", "claudecode")
    repo.write(SETTINGS, json.dumps(repo.json(SETTINGS) | settings))

    assert is_refused(adapter) == (settings in REFUSED)
    report = repo.rhachet("doctor", code=int(settings not in HARMLESS)).stdout
    assert ("ignores the whole file" in report) == (settings not in HARMLESS)
    assert play(repo, "claudecode").has("fired") == (settings in HARMLESS)


def test_claude_code_rejects_a_wrong_value_of_each_key_that_we_check(repo):
    wrong, paths = {}, set()
    for key, shape in SETTINGS_SHAPE.items():
        members = shape if isinstance(shape, dict) else ()
        wrong[key] = dict.fromkeys(members, -1.5) or -1.5
        paths |= {f"{key}.{member}" for member in members} or {key}
    found = complaints(find_agent(repo.adapter("claudecode")), wrong)
    named = {each.text.split(": ")[1] for each in found if each.level == "fault"}
    assert named == paths - {"env"}  # it is kept from Claude Code


def test_asking_claude_code_runs_none_of_the_users_commands(repo):
    ran = repo.home / "ran"
    handler = {"type": "command", "command": f"{shutil.which('touch')} {ran}"}
    helpers = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "otelHeadersHelper")
    settings = {
        **dict.fromkeys(helpers, handler["command"]),
        **dict.fromkeys(("statusLine", "fileSuggestion"), handler),
        "hooks": {event: [{"hooks": [handler]}] for event in ("SessionStart", "Setup", "onTalk")},
    }
    (found,) = complaints(find_agent(repo.adapter("claudecode")), settings)
    assert found.level == "warning" and "onTalk" in found.text and not ran.exists()
