from rhachet_domain import BrainProfile, Limit
from rhachet_runtime import PROTOCOL_EVENTS

SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"

PROFILE = BrainProfile(
    title="Claude Code",
    program="claude",
    version="2.1.358",
    config=SETTINGS,
    events=PROTOCOL_EVENTS,
    verdicts={
        "deny": "blocks",
        "ask": "asks; blocks when headless",
        "allow": "skips the permission check",
        "updatedInput": "rewrites the call",
        "context before a tool": "arrives with the result",
        "block after a tool": "the model sees the reason",
        "block a prompt": "drops the prompt",
        "block a stop": "continues, up to 8 times without a tool call",
        "systemMessage": "shown",
    },
    limits=(
        Limit("It loads no project hooks when it is started in a subfolder."),
        Limit("After hooks do not fire for a tool that fails, or a command that exits non-zero."),
        Limit("Contexts arrive in the order in which hooks finish, not as declared."),
        Limit("Of a context over 10,000 characters the model gets 2,000 and a file's path."),
        Limit("A hook with two `Tool(pattern)` filters runs twice for a call that matches both."),
        Limit("Headless, it shows nothing when a hook crashes or times out."),
    ),
    trust="Start it in the repo's root. Headless runs need no approval.",
)
