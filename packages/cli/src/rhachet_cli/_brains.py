"""`rhachet brains …`."""

from cyclopts import App

import rhachet_operations as operations

from ._terminal import AsJson, print_json, print_table, root, warn

app = App(name="brains", help="List the coding agents that have an adapter.", version_flags=())


@app.command(name="list")
def list_(*, json: AsJson = False) -> None:
    """Show each adapter, and whether the repo uses its brain."""
    rows, findings = operations.list_brains(root())
    if json:
        print_json({"brains": rows, "findings": findings})
        return
    said = {True: "yes", False: "no"}
    print_table(
        ("SLUG", "BRAIN", "IN THIS REPO", "INSTALLED", "TESTED VERSION"),
        ((r.slug, r.title, said[r.detected], said[r.installed], r.tested_version) for r in rows),
    )
    warn(findings)
