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
_NOT_SQL = r"'[^']*'|--\s[^\n]*|/\*[^*]*\*/"
_LOSES_DATA = (
    r"(?i)\bdrop\s+(?:table|database|schema|keyspace|column)\b|\btruncate\s+[\w\"`\ufdd0]"
    r"|\bdelete\s+from\s+[^\s;]+\s*(?:;|$)|\.drop(?:Database)?\(|\bflush(?:all|db)\b"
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
    "yarn": ("publish", "npm publish"),
    "twine": ("upload",),
    "gem": ("push",),
    "nuget": ("push",),
    "dotnet": ("nuget push",),
    "dart": ("pub publish",),
    "flutter": ("pub publish",),
    "mix": ("hex.publish",),
    "mvn": ("deploy", "clean deploy"),
}


def data_loss(actions: Actions) -> list[str]:
    found = actions.named("dropdb")
    found += (each for each in actions.named("mysqladmin") if "drop" in each.args)
    found += (each for each in actions.commands if _does(each, _RESETTERS))
    for command in actions.named(*_CLIENTS):
        # SQL may be joined to its flag, as in `-e"…"`.
        texts = [arg[2:] if arg[:2] in ("-c", "-e") else arg for arg in command.args]
        if any(re.search(_LOSES_DATA, re.sub(_NOT_SQL, " ", t)) for t in (*texts, command.stdin)):
            found.append(command)
    return [" ".join(command.words) for command in found]


def docker_prune(actions: Actions) -> list[str]:
    return [" ".join(command.words) for command in actions.commands if _prunes(command)]


def publish(actions: Actions) -> list[str]:
    return [" ".join(each.words) for each in actions.commands if _does(each, _PUBLISHERS)]


def _prunes(command: Command) -> bool:
    words = docker_words(command.name, command.args)
    if not words or "--help" in words:
        return False
    if words[:2] == ["compose", "down"]:
        return Options(words).has("-v", "--volumes")
    return " ".join(words[:2]) in ("system prune", "system reset", "volume prune", "volume rm")


def _does(command: Command, verbs: dict[str, tuple[str, ...]]) -> bool:
    name, args = command.name, command.args
    if name.startswith("python") and args[:1] == ["-m"] and args[1:]:
        name, args = args[1], args[2:]
    elif name.startswith(("python", "php")) and args:
        name, args = args[0].rpartition("/")[2], args[1:]
    if name not in verbs:
        return False
    options = Options(args, "--filter -F -w --workspace --prefix -C --registry --cwd")
    words = " ".join(word for word in options.operands if word[:1] != "+") + " "
    return not options.has("--dry-run", "--help", "-h") and any(
        words.startswith(verb + " ") for verb in verbs[name]
    )
