import json

import pytest

from rhachet_runtime import split_prefix

SETTINGS = ".claude/settings.json"


def group(matcher, command="./check.sh", **more):
    handler = {"type": "command", "command": command, **more}
    return {**({} if matcher is None else {"matcher": matcher}), "hooks": [handler]}


def imported(repo, **events):
    repo.write(SETTINGS, json.dumps({"hooks": events, "model": "x"}, indent=2))
    report = json.loads(repo.rhachet("hooks", "import", "--role", "mine", "--json").stdout)
    repo.rhachet("hooks", "check")
    return report


def test_a_hook_is_adopted_where_it_stands(repo):
    more = {"description": "why", "statusMessage": "wait", "onFailure": "block", "timeout": 1.5}
    imported(repo, PreToolUse=[group("Bash", **more), group("Bash", "x", **{"async": True})])
    first, second = repo.json(SETTINGS)["hooks"]["PreToolUse"]
    (handler,) = first["hooks"]
    assert split_prefix(handler["command"]) == ("repo=.this/role=mine", "./check.sh")
    assert more.items() <= handler.items()
    assert second == group("Bash", "x", **{"async": True})


@pytest.mark.parametrize(
    ("event", "seconds"), [("Stop", 600), ("UserPromptSubmit", 30), ("SessionEnd", 1.5)]
)
def test_a_hook_without_a_timeout_gets_claude_codes_default(repo, event, seconds):
    imported(repo, **{event: [group(None)]})
    assert repo.adapter("claudecode").dao.get.all()[0].seconds == seconds


@pytest.mark.parametrize(
    ("groups", "what"),
    [
        ([group(None)], "*"),
        ([group("")], "*"),
        ([group("Write, Edit")], "Write|Edit"),
        ([group("Task"), group("TodoWrite")], "Agent|TodoWrite"),
        ([group("Bash"), group("*")], "*"),
        ([group("Bash"), group("Bash")], "Bash"),
        ([group("^(Write|Edit)$")], "Write|Edit"),
        ([group("^(bash|Edit)$")], ".*(?:^(bash|Edit)$).*"),
        ([group("Edit|mcp__x__.*")], ".*Edit.*|mcp__x__.*"),
        ([group("Bash", **{"if": "Bash(git commit *)"})], "Bash(git commit *)"),
    ],
)
def test_a_matcher_becomes_a_filter_for_the_same_tools_in_one_entry(repo, groups, what):
    (hook,) = imported(repo, PostToolUse=groups)["imported"]
    assert hook["filter"] == {"what": what, "when": "after"}
    assert repo.read(SETTINGS).count("check.sh") == 1


@pytest.mark.parametrize(
    ("event", "groups", "reason"),
    [
        ("Notification", [group("")], "no event"),
        ("Stop", [{"hooks": [{"type": "prompt", "prompt": "ok?"}]}], "prompt hook"),
        ("Stop", [{"hooks": [{"type": "http", "url": "x"}]}], "http hook"),
        ("Stop", [group("", **{"async": True})], "async"),
        ("Stop", [group("", author="repo=x/role=y")], "another tool"),
        ("Stop", [group("", "echo 'open")], "cannot parse"),
        ("Stop", [{"command": "x"}], "never fires"),
        ("PreToolUse", [group("bash")], "never fires"),
        ("PreToolUse", [group("Bash(npm test*)")], "never fires"),
        ("PreToolUse", [group("[")], "never fires"),
        ("PreToolUse", [group("Bash", **{"if": "Write(*.txt)"})], "never fires"),
        ("SessionStart", [group("startup")], "not only for 'startup'"),
        ("SessionStart", [group(""), group("startup")], "run twice"),
    ],
)
def test_what_a_role_cannot_express_stays_and_is_listed(repo, event, groups, reason):
    report = imported(repo, **{event: groups})
    assert report["imported"] == [] and reason in report["left"][0]["reason"]
    assert list(repo.snapshot()) == [SETTINGS]
    assert repo.json(SETTINGS)["hooks"] == {event: groups}


def test_a_command_that_the_local_settings_share_stays(repo):
    repo.write(".claude/settings.local.json", json.dumps({"hooks": {"Stop": [group(None)]}}))
    assert "settings.local.json" in imported(repo, Stop=[group(None)])["left"][0]["reason"]


@pytest.mark.parametrize(
    "command",
    ['echo "a" \\b', "echo '\"'", "echo '''\"''' x", "cat <<E\n\té\x7f 🎉\nE", "echo 'a' \"b\""],
)
def test_a_command_stays_text_and_reaches_the_other_brains(repo, command):
    imported(repo, SessionStart=[group("*", command)])
    repo.rhachet("init", "--hooks", "opencode", "gemini", "codex")
    for slug in ("claudecode", "opencode", "gemini", "codex"):
        assert repo.stored(slug) == [("mine", "onBoot", command)]


def test_a_second_import_adds_only_what_is_new(repo):
    imported(repo, Stop=[group(None, "one")])
    before = repo.snapshot()
    assert "no hook to import" in repo.rhachet("hooks", "import", "--role", "mine").stdout
    assert repo.snapshot() == before
    imported(repo, Stop=[group(None, "one"), group(None, "two")])
    assert repo.stored("claudecode") == [("mine", "onStop", "one"), ("mine", "onStop", "two")]


def test_a_missing_or_malformed_file_is_refused(repo):
    repo.refuses("hooks", "import", "--role", "mine", says=[SETTINGS])
    repo.write(SETTINGS, '{"hooks": {"PreToolUse": [{"command": "x"}]}}')
    repo.refuses("hooks", "import", "--role", "mine", says=[f"{SETTINGS}:1:27"])


def test_a_name_that_another_tools_entries_have_is_refused(repo):
    groups = [group(None, "theirs", author="repo=.this/role=mine"), group(None)]
    repo.write(SETTINGS, json.dumps({"hooks": {"Stop": groups}}))
    repo.refuses("hooks", "import", "--role", "mine", says=["another name"])
