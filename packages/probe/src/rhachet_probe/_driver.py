"""What an adapter supplies so that its real agent can be run against the scripted model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from rhachet_runtime import Json

# A list is sent as server-sent events; an object as one JSON body.
Reply = list[Json] | Json

ABILITIES = frozenset(
    {
        "agent",  # it has sub-agents
        "agent result",  # and the tool that starts one returns its answer
        "compaction",  # it compacts when the model reports a huge context
        "compaction hook",  # and onCompact fires for that
        "dispatch",  # rhachet's dispatcher runs its hooks
        "mcp",
        "patch",  # it has `apply_patch`
        "read",  # it has a tool that reads files
        "subfolder",  # it loads the root's hooks when started below
    }
)


@dataclass(frozen=True)
class Step:
    """One reply of the scripted model: a tool call in the protocol's names, or else text.

    Beside the protocol's tools there is `Patch`, whose `input["patch"]` is an `apply_patch`
    text. `Bash` may have `input["cwd"]`, a folder to run in.
    """

    tool: str = ""
    input: Json = field(default_factory=dict)
    text: str = "done"
    tokens: int = 10  # the context size to report; a huge one makes the agent compact
    pause: float = 0  # seconds to wait before replying


@dataclass(frozen=True)
class Request:
    """One request of the agent to the model. Header names are in lower case."""

    number: int
    path: str
    headers: Mapping[str, str]
    body: Json

    @cached_property
    def text(self) -> str:
        """Every string in the body."""
        return "\n".join(_strings(self.body))


@dataclass(frozen=True)
class Setup:
    """One session to start."""

    program: str
    home: Path  # throwaway: write the agent's settings here
    repo: Path
    url: str  # of the scripted model
    prompt: str
    mcp: list[str] | None = None  # a stdio MCP server to configure under the name "probe"
    patches: bool = False  # the script has `Patch` steps
    compacts: bool = False  # the script has a step that reports a huge context


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]  # added to a bare environment
    stdin: str = ""


class LiveDriver(Protocol):
    @property
    def package(self) -> str:
        """The npm package of the agent."""

    @property
    def abilities(self) -> frozenset[str]:
        """Which of `ABILITIES` the agent has. A behaviour that needs another is not tried."""

    def launch(self, setup: Setup) -> Launch: ...

    def asker(self, request: Request) -> Literal["main", "agent", "side"]:
        """Who asks: the main loop, a sub-agent, or a side job such as a title or a summary."""

    def reply(self, request: Request, step: Step) -> Reply: ...


@runtime_checkable
class OffersDriver(Protocol):
    def live_driver(self) -> LiveDriver: ...


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
