"""docs/brains.md is the adapters' declared data. Run this file to write it again."""

from pathlib import Path

from rhachet_discovery import Brains
from rhachet_domain import MOMENTS

PAGE = Path(__file__).parents[2] / "docs/brains.md"
INTRO = """\
# Brains

How each agent carries [the hook protocol](protocol.md), as its adapter declares it. The tests run
the agents on Linux. They don't cover a question or a message on an agent's screen."""


def page():
    adapters = Brains(Path()).all()
    profiles = [adapter.profile for adapter in adapters]

    def table(corner, rows):
        lines = [[corner, *(each.title for each in profiles)], ["---"] * (len(profiles) + 1)]
        lines += [[name, *cells] for name, cells in rows.items()]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    facts = {
        "slug": [f"`{adapter.slug}`" for adapter in adapters],
        "tested version": [each.version for each in profiles],
        "tools": [", ".join(each.tools or ["all"]) for each in profiles],
    }
    events = {f"`{m}`": [each.events.get(m, "none") for each in profiles] for m in MOMENTS}
    verdicts = {name: [each.verdicts[name] for each in profiles] for name in profiles[0].verdicts}
    parts = [
        *(INTRO, table("", facts)),
        *("## Events", table("event", events)),
        *("## Verdicts", table("a hook's answer", verdicts)),
        *("## Trust", "\n".join(f"- **{each.title}.** {each.trust}" for each in profiles)),
        *("## Limits", "Sync warns when it can tell that one of these touches a hook."),
    ]
    for each in profiles:
        parts += [f"### {each.title}", "\n".join(f"- {limit.text}" for limit in each.limits)]
    return "\n\n".join(parts) + "\n"


def test_the_page_equals_the_adapters_declared_data():
    assert PAGE.read_text() == page()


if __name__ == "__main__":
    PAGE.write_text(page())
