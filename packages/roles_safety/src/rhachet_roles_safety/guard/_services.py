"""What cannot be taken back from a database, a container engine or a registry."""

from __future__ import annotations

import re

from .._shell.model import Command
from .._shell.options import Options, docker_words
from ._actions import Actions

_CLIENTS = (
    *("psql", "pgcli", "mysql", "mariadb", "mycli", "sqlite", "sqlite3", "litecli", "duckdb"),
    *("sqlcmd", "sqlplus", "clickhouse", "clickhouse-client", "cockroach", "cqlsh", "snowsql"),
    *("bq", "usql", "mongo", "mongosh", "redis-cli", "valkey-cli"),
)
# A tool, and the words that begin its arguments when it acts as a database client.
_CONSOLES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("manage.py", "django-admin"), ("dbshell",)),
    "prisma": ("db execute",),
    "wrangler": ("d1 execute",),
    "turso": ("db shell",),
    "heroku": ("pg:psql",),
}
_NOT_SQL = r"'[^']*'|--\s[^\n]*|/\*[^*]*\*/"
_LOSES_DATA = (
    r"(?i)\bdrop\s+(?:table|database|schema|keyspace|column)\b|\btruncate\s+(?!o[nr]\b)[\w\"`\ufdd0]"
    r"|\bdelete\s+from\s+[^\s;]+\s*(?:;|$)|\.drop(?:Database)?\(|\bflush(?:all|db)\b"
    r"|\.deleteMany\(\s*\{\s*\}\s*\)"
)
# A framework's tool, and the words that begin its arguments when it empties the database.
_RESETTERS = {
    **dict.fromkeys(("rails", "rake"), ("db:drop", "db:drop:all", "db:reset", "db:purge")),
    **dict.fromkeys(("manage.py", "django-admin"), ("flush", "reset_db")),
    "artisan": ("migrate:fresh", "migrate:refresh", "migrate:reset", "db:wipe"),
    "prisma": ("migrate reset",),
    "supabase": ("db reset",),
    "mix": ("ecto.drop", "ecto.reset"),
}
# A program, and the words that begin its arguments when it publishes.
_PUBLISHERS = {
    **dict.fromkeys(("npm", "pnpm", "bun", "lerna"), ("publish", "unpublish")),
    **dict.fromkeys(("cargo", "poetry", "uv", "hatch", "flit", "pdm", "deno"), ("publish",)),
    **dict.fromkeys(("maturin", "jsr", "vsce", "changeset", "gradle", "gradlew"), ("publish",)),
    **dict.fromkeys(("mvn", "mvnw"), ("deploy",)),
    "yarn": ("publish", "npm publish"),
    "twine": ("upload",),
    "gem": ("push",),
    "nuget": ("push",),
    "dotnet": ("nuget push",),
    "dart": ("pub publish",),
    "flutter": ("pub publish",),
    "mix": ("hex.publish",),
    "pod": ("trunk push",),
}
_TASK_RUNNERS = ("rails", "rake", "mvn", "mvnw", "gradle", "gradlew")  # each operand is a task
_TOOLS = {*_CLIENTS, *_CONSOLES, *_RESETTERS, *_PUBLISHERS, "dropdb", "mysqladmin"}
_VALUED = "--filter -F -w --workspace --prefix -C --registry --cwd --access --tag --otp"


def data_loss(actions: Actions) -> list[str]:
    return [" ".join(each.words) for each in _tools(actions) if _loses_data(each)]


def docker_prune(actions: Actions) -> list[str]:
    return [" ".join(command.words) for command in actions.commands if _prunes(command)]


def publish(actions: Actions) -> list[str]:
    return [" ".join(each.words) for each in _tools(actions) if _does(each, _PUBLISHERS)]


def _tools(actions: Actions) -> list[Command]:
    """The commands, and each known tool that one starts from somewhere among its arguments."""
    found = list(actions.commands)
    for command in actions.commands:
        words, starts = command.args, []
        if command.name.startswith(("python", "php")):
            words, starts = Options(words, "-W -X", in_order=True).operands, [0]
        elif _starts_tools(command):
            names = [word.rpartition("/")[2] for word in words]
            starts = sorted(map(names.index, _TOOLS.intersection(names)))
        found += (Command(words[at:], command.cwd, command.stdin) for at in starts if words)
    return found


def _starts_tools(command: Command) -> bool:
    """The reader does not follow `docker run`, since a new container's files are nobody's loss."""
    name, args = command.name, command.args
    if name in ("yarn", "pnpm", "bun"):
        return True
    words = docker_words(name, args) or (args if name in ("kubectl", "heroku", "railway") else [])
    return "run" in words[:2]


def _loses_data(command: Command) -> bool:
    name, args = command.name, command.args
    if name in _CLIENTS or _does(command, _CONSOLES):
        if ":memory:" in args:
            return False
        # SQL may be joined to its flag, as in `-e"…"`.
        texts = [command.stdin, *(arg[2:] if arg[:2] in ("-c", "-e") else arg for arg in args)]
        return any(re.search(_LOSES_DATA, re.sub(_NOT_SQL, " ", text)) for text in texts)
    return (
        name == "dropdb"
        or (name == "mysqladmin" and "drop" in args)
        or (name == "prisma" and "--force-reset" in args)
        or _does(command, _RESETTERS)
    )


def _prunes(command: Command) -> bool:
    words = docker_words(command.name, command.args)
    if not words or "--help" in words:
        return False
    if words[:2] == ["compose", "down"]:
        return Options(words).has("-v", "--volumes")
    verb = " ".join(words[:2])
    return verb in ("system prune", "system reset", "volume prune", "volume rm", "volume remove")


def _does(command: Command, verbs: dict[str, tuple[str, ...]]) -> bool:
    name = command.name
    if name not in verbs:
        return False
    options = Options(command.args, "-x -P -pl" if name in _TASK_RUNNERS else _VALUED)
    if options.has("--dry-run", "--help", "-h") or (name == "cargo" and options.has("-n")):
        return False
    if name in _TASK_RUNNERS:
        # Gradle puts a project's path in front of its task.
        tasks = (w.rpartition(":")[2] if "gradle" in name else w for w in options.operands)
        return any(task in verbs[name] for task in tasks)
    words = " ".join(word for word in options.operands if word[:1] != "+") + " "
    return any(words.startswith(verb + " ") for verb in verbs[name])
