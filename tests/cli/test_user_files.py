"""Configs as people save them: the same hooks with every other byte kept, or a clear refusal."""

import json

import pytest

import rhachet_operations as operations

CONFIGS = {
    "claudecode": (".claude/settings.json", "PreToolUse"),
    "gemini": (".gemini/settings.json", "BeforeTool"),
    "codex": (".codex/hooks.json", "PreToolUse"),
}
HOOKS = [("onBoot", "echo é"), ("onTool", "true", {"what": "Bash"})]
STORED = [("a", "onBoot", "echo é"), ("a", "onTool.before", "true")]


def config(event):
    theirs = {"type": "command", "command": "echo ü/漢", "timeout": 5}
    hooks = {"Unknown": [], event: [{"matcher": "Bash", "hooks": [theirs]}, {"hooks": [theirs]}]}
    return {"hooks": hooks, "description": "mine"}


def clean(event):
    return json.dumps(config(event), indent=2, ensure_ascii=False) + "\n"


# name -> the text, and the cause that each brain which rejects it gives
FORMS = {
    "clean": (clean, {}),
    "BOM": (lambda e: "\ufeff" + clean(e), {"gemini": "BOM", "codex": "BOM"}),
    "CRLF": (lambda e: clean(e).replace("\n", "\r\n"), {}),
    "tabs": (lambda e: json.dumps(config(e), indent="\t"), {}),
    "four spaces and escapes": (lambda e: json.dumps(config(e), indent=4).replace("/", "\\/"), {}),
    "one line": (lambda e: json.dumps(config(e), separators=(",", ":")), {}),
    "empty object": (lambda e: "{ }", {}),
    "empty": (lambda e: "", {"gemini": "empty", "codex": "empty"}),
    "blank": (lambda e: "\n", {"gemini": "empty", "codex": "empty"}),
    "20 digits": (
        lambda e: clean(e).replace("5\n", '5, "n": 12345678901234567890, "x": 1.0E2\n'),
        {},
    ),
    "duplicate keys": (lambda e: '{"hooks": {"Stop": []}, "hooks": {}}', {"codex": "duplicate"}),
    "comments": (
        lambda e: "// top\n" + clean(e).replace('"mine"', '/* a */ "mine" // b'),
        {"claudecode": "comment", "codex": "comment"},
    ),
    "comment in hooks": (
        lambda e: '{\n  "hooks": {\n    // none yet\n  }\n}\n',
        {"claudecode": "comment", "codex": "comment"},
    ),
    "group without handlers": (lambda e: json.dumps({"hooks": {e: [{"hooks": []}]}}), {}),
    "hooks as a list": (lambda e: '{"hooks": []}', dict.fromkeys(CONFIGS, "must be an object")),
    "event as null": (
        lambda e: json.dumps({"hooks": {e: None}}),
        dict.fromkeys(CONFIGS, "must be a list"),
    ),
    "trailing comma": (lambda e: '{"hooks": {},}', dict.fromkeys(CONFIGS, "trailing comma")),
    "truncated": (lambda e: clean(e)[:12], dict.fromkeys(CONFIGS, "invalid JSON")),
    "UTF-16": (lambda e: clean(e).encode("utf-16"), dict.fromkeys(CONFIGS, "UTF-16")),
    "Latin-1": (lambda e: '{"description": "é"}'.encode("latin-1"), {"codex": "not UTF-8"}),
}


@pytest.mark.parametrize("slug", CONFIGS)
@pytest.mark.parametrize("form", FORMS)
def test_a_config_keeps_its_bytes_or_is_refused(repo, slug, form):
    path, event = CONFIGS[slug]
    make, refusals = FORMS[form]
    original = repo.write(path, make(event)).read_bytes()
    repo.declare("a", *HOOKS)
    if slug in refusals:
        repo.refuses("init", "--hooks", "opencode", slug, says=[f"{path}:", refusals[slug]])
        return
    operations.init(repo.root, hooks=[])
    assert repo.stored(slug) == STORED
    synced = (repo.root / path).read_bytes()
    rest = iter(synced)
    assert all(byte in rest for byte in original)
    assert form != "CRLF" or synced.count(b"\n") == synced.count(b"\r\n")
    assert operations.check(repo.root).ok
    operations.unlink(repo.root, "a")
    assert (repo.root / path).read_bytes() == original


def pre_tool(**handler):
    return {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "x", **handler}]}]}}


@pytest.mark.parametrize(
    ("slug", "settings", "cause"),
    [
        ("claudecode", {"permissions": "x"}, '"permissions" must be an object'),
        ("claudecode", {"permissions": {"defaultMode": "yolo"}}, '"defaultMode" must be one of'),
        ("claudecode", {"statusLine": {"command": "x"}}, '"type": "command"'),
        (
            "claudecode",
            {"hooks": {"PreToolUse": [{"matcher": "Bash", "command": "x"}]}},
            '"hooks" list',
        ),
        ("claudecode", pre_tool(timeout="PT5S"), "timeout"),
        ("claudecode", pre_tool(type="shell"), "type"),
        ("codex", {"$schema": "x"}, '"$schema" is not allowed'),
        ("codex", pre_tool(timeout=5.0), "whole number"),
        ("codex", pre_tool(statusMessage=1), '"statusMessage" must be a string'),
        ("codex", {"hooks": {"Stop": [{"hooks": [1]}]}}, 'each item of "hooks" must be an object'),
        (
            "gemini",
            {"hooks": {"BeforeTool": [{"matcher": ["a"], "hooks": [{}]}]}},
            '"matcher" must be a string',
        ),
    ],
)
def test_a_config_that_its_brain_would_drop_is_refused(repo, slug, settings, cause):
    path = CONFIGS[slug][0]
    repo.write(path, json.dumps(settings))
    repo.refuses("init", "--roles", "briefer", "--hooks", says=[f"{path}:1:", cause])


@pytest.mark.parametrize("path", [".claude", ".claude/settings.json"])
def test_a_read_only_file_or_folder_stops_every_write(repo, path):
    repo.write(".claude/settings.json", "{}")
    (repo.root / path).chmod(0o555)
    repo.refuses(
        "init", "--roles", "briefer", "--hooks", "claudecode", "gemini", says=["read-only"]
    )


@pytest.mark.parametrize("path", [".claude/settings.json", ".agent/repo=.this/role=a/role.toml"])
def test_a_file_past_the_size_limit_is_refused(repo, path):
    repo.write(path, b" " * (33 << 20))
    repo.refuses("init", "--hooks", "claudecode", says=[path, "32 MiB"])


@pytest.mark.parametrize("path", [".agent/bin/rhachet", ".opencode/plugin/rhachet-hooks.ts"])
def test_another_tools_file_at_one_of_our_paths_is_not_overwritten(repo, path):
    repo.write(path, "theirs\n")
    repo.refuses("init", "--roles", "briefer", "--hooks", "opencode", says=[path])
