"""Each JSON file here is a repo as a release synced it. Add one for a release; never edit one."""

import json

import pytest

BRAINS = ["claudecode", "codex", "gemini", "opencode"]


@pytest.mark.parametrize("slug", BRAINS)
def test_its_hooks_open_whole_and_fire_as_they_are(released, slug):
    listing = json.loads(released.rhachet("hooks", "list", "--json").stdout)["hooks"]
    assert {row["role"] for row in listing} == {"kept", "safety/guard", "workflow/pdca", None}
    assert {row["brains"][slug] for row in listing if row["role"]} == {"synced"}
    out = "".join(
        released.run("sh", "-c", call.command, stdin=call.stdin, env=call.env, check=True).stdout
        for call in released.adapter(slug).boot_calls()
    )
    assert "KEPT-BOOT" in out and "login" in out


def test_its_settings_and_state_hold(released):
    assert "no-marker" in released.rhachet("hooks", "fire", "--command", "touch marker").stdout
    status = json.loads(released.rhachet("run", "pdca", "status", "--json").stdout)
    assert (status["primaryFeature"], status["currentPhase"]) == ("login", "design")
    assert status["passMark"] == 80


def test_it_syncs_upgrades_and_unlinks_back_to_the_users_own_config(released):
    before = {slug: released.stored(slug) for slug in BRAINS}
    released.rhachet("init", "--hooks")
    assert {slug: released.stored(slug) for slug in BRAINS} == before
    assert "edits" not in released.rhachet("init", "--roles", "guard", "pdca", "--hooks").stdout
    for role in ("kept", "guard", "pdca"):
        released.rhachet("roles", "unlink", role)
    theirs = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
    assert released.read(".claude/settings.json") == json.dumps({"hooks": theirs}, indent=2)
    assert not any(released.stored(slug) for slug in BRAINS)
