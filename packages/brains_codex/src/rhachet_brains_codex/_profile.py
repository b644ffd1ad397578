from rhachet_domain import BrainProfile, Limit
from rhachet_runtime import PROTOCOL_EVENTS
from rhachet_store import DISPATCHED_VERDICTS

HOOKS = ".codex/hooks.json"
EXIT_SECONDS = 3

PROFILE = BrainProfile(
    title="Codex",
    program="codex",
    version="0.177.3",
    config=HOOKS,
    events=PROTOCOL_EVENTS,
    tools=("Bash", "Write", "Edit", "Agent"),
    own_tools=("view_image", "update_plan"),
    verdicts=DISPATCHED_VERDICTS
    | {
        "updatedInput": "rewrites the call; blocks a patch",
        "systemMessage": "not shown by `codex exec`",
    },
    limits=(
        Limit("It ends onExit hooks after 3 seconds.", ("onExit",), timeout_over=EXIT_SECONDS),
        Limit("It reads and searches through the shell, so those calls arrive as Bash."),
        Limit("Text that the model types into a running command fires no hook."),
        Limit("A shell command that runs `apply_patch` and more fires only Bash hooks."),
        Limit(
            "In an MCP tool's name `-` arrives as `_`. Filters allow for that; scripts must too."
        ),
        Limit("In a stop hook's reason, `<`, `>` and `&` reach the model escaped."),
        Limit("Agent returns at once, so an after hook does not see the sub-agent's answer."),
        Limit("After hooks fire for a command that exits non-zero, but not for a failed patch."),
        Limit("In a linked worktree it reads the entries from the main checkout."),
        Limit("`codex exec` shows a hook's failure without its message."),
    ),
    trust=(
        "Trust the project, then review each entry with `/hooks`; it skips an unreviewed one in "
        "silence. A review covers the entry that calls rhachet, not each hook behind it, so read "
        "changes to `.codex/rhachet-hooks.json` and `.agent/` as you would read code."
    ),
)
