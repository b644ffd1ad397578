"""Run by `nox -s examples`, which installs the example suppliers."""

import json


def test_the_example_role_fires_on_the_example_brain(repo):
    repo.declare("a", ("onTool", "grep -q secret && exit 2", {"what": "Write"}), ("onExit", "true"))
    done = repo.rhachet("init", "--roles", "greeter", "--hooks", "acme")
    assert "acme: 3 added" in done.stdout and "onExit hook never fires on Acme" in done.stderr

    def answer(event, **fields):
        (group,) = repo.json(".acme/config.json")["hooks"][event]
        sent = json.dumps({"on": event, "chat": "1", "folder": str(repo.root), **fields})
        return json.loads(repo.run("sh", "-c", group["hooks"][0]["command"], stdin=sent).stdout)

    assert answer("start")["say"].startswith("Hello!")
    assert "refuse" in answer("pre", tool="save", args={"path": "secret", "text": ""})
    assert "1 of 1" in repo.rhachet("hooks", "test").stdout
