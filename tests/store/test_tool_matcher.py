import re
from datetime import timedelta

import pytest

from rhachet_domain import BrainHook, BrainHookFilter
from rhachet_store import tool_matcher

TOOLS = {"sh": ["Bash"], "shell_log": ["shell_log"], "patch": ["Write", "Edit"], "cat": ["Read"]}
NATIVE = [*TOOLS, "mcp_memory_read", "mcp_my_srv_ping", "other"]


@pytest.mark.parametrize(
    ("what", "selected"),
    [
        ("*", NATIVE),
        ("bash", ["sh"]),
        ("Bash(npm *)|Edit", ["sh", "patch"]),
        ("other", ["other"]),
        ("mcp__memory__.*", ["mcp_memory_read"]),
        ("mcp__my_srv__ping", ["mcp_my_srv_ping"]),
        ("mcp__.*", ["mcp_memory_read", "mcp_my_srv_ping"]),
        ("Wri?te", ["patch"]),
        (".*Edit", ["patch", "mcp_memory_read", "mcp_my_srv_ping", "other"]),
        ("Glob", []),
    ],
)
def test_a_matcher_selects_the_tools_that_a_filter_may_want(what, selected):
    tools = BrainHookFilter(what)
    hook = BrainHook(author="a", event="onTool", command="x", timeout=timedelta(1), filter=tools)
    matcher = tool_matcher([hook], TOOLS, mcp_prefix="mcp_")
    assert [name for name in NATIVE if matcher and re.search(matcher, name)] == selected
