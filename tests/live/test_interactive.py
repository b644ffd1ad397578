"""The ten behaviours hold in each agent's own terminal interface, too."""

import json
import sys
from pathlib import Path

from rhachet_conformance import find_agent
from rhachet_probe import BEHAVIOURS, CORE_BEHAVIOURS, Launch, Probe

TERMINAL = str(Path(__file__).with_name("terminal.py"))


def claudecode(setup, headless):
    first_run = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(setup.repo): {"hasTrustDialogAccepted": True}},
    }
    (setup.home / ".claude.json").write_text(json.dumps(first_run))
    return "/exit", [word for word in headless if word not in ("-p", "--no-session-persistence")]


def opencode(setup, headless):
    return "/exit", [setup.program, "--prompt", setup.prompt]


def gemini(setup, headless):
    return "/quit", [word.replace("--prompt", "--prompt-interactive") for word in headless]


def codex(setup, headless):
    with (setup.home / ".codex/config.toml").open("a") as config:  # or it offers a newer model
        config.write('[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"\n')
    return "/quit", [word for word in headless if word not in ("exec", "--skip-git-repo-check")]


STARTS = {each.__name__: each for each in (claudecode, opencode, gemini, codex)}


def interactive(driver, slug):
    class Interactive(type(driver)):
        def launch(self, setup):
            headless = super().launch(setup)
            leave, argv = STARTS[slug](setup, headless.argv)
            # The script is played out at the second stop.
            terminal = [sys.executable, "-I", TERMINAL, ".probe/stop.jsonl", "2", leave]
            return Launch(terminal + argv, headless.env | {"TERM": "xterm-256color"})

        def asker(self, request):
            wants_a_title = "format" in request.body.get("text", {})  # Codex's has tools
            return "side" if wants_a_title else super().asker(request)

    return Interactive()


def test_hooks_behave_the_same_in_a_terminal(repo, brain, tmp_path_factory):
    adapter = repo.adapter(brain)
    probe = Probe(
        lambda root: repo.at(root).adapter(brain),
        interactive(adapter.live_driver(), brain),
        find_agent(adapter),
        tmp_path_factory.mktemp("probe"),
    )
    run = probe.session(CORE_BEHAVIOURS[0])
    played = [each for each in BEHAVIOURS if each.scenario is CORE_BEHAVIOURS[0].scenario]
    assert [each.name for each in played if not probe.holds(each)] == [], run.output[-3000:]

    after = map(json.loads, (run.repo / ".probe/after.jsonl").read_text().splitlines())
    assert {each["tool_response"]["stdout"] for each in after if each["tool_name"] == "Bash"} == {
        ""
    }
