from rhachet_domain import BrainProfile, Limit
from rhachet_store import DISPATCHED_VERDICTS

from .dialect import TOOLS

PROFILE = BrainProfile(
    title="opencode",
    program="opencode",
    version="1.19.5",
    config=None,
    events={
        "onBoot": "session.created, session.compacted",
        "onTalk": "chat.message",
        "onTool.before": "tool.execute.before",
        "onTool.after": "tool.execute.after",
        "onStop": "session.idle",
        "onCompact": "experimental.session.compacting",
        "onExit": "dispose",
    },
    tools=tuple(tool.name for tool in TOOLS.values()),
    verdicts=DISPATCHED_VERDICTS
    | {
        "updatedInput": "rewrites the call; blocks a patch",
        "block a prompt": "drops the prompt; `opencode run` exits 1",
    },
    limits=(
        Limit("After hooks fire for a command that exits non-zero, but not for a failed tool."),
        Limit(
            "`opencode run` does not print a stop hook's continuation, and what would need "
            "permission there is refused."
        ),
        Limit("onExit does not fire when `opencode serve` is ended by a signal."),
        Limit("Offline, a repo with any plugin starts slowly unless `npm_config_offline=true`."),
    ),
    trust="None: it loads a repo's plugins without asking.",
)
