"""How large a project is, judged by what its root holds."""

import json
import os
import re

STYLES = {"Starter": "bkit-learning", "Dynamic": "bkit-pdca-guide", "Enterprise": "bkit-enterprise"}

_ENTERPRISE = ("kubernetes", "terraform", "k8s", "infra")
_DYNAMIC = (
    *("docker-compose.yml", "docker-compose.yaml", "compose.yml", "compose.yaml"),
    *("supabase", "api", ".mcp.json"),
)
# A dependency's first word, so that `@prisma/client` and `firebase-admin` count too.
_BACK_ENDS = {
    *("prisma", "firebase", "supabase", "mongoose", "mongodb", "drizzle", "typeorm", "sequelize"),
    *("django", "sqlalchemy", "pymongo", "psycopg", "psycopg2"),
}


def detect_level(root: str) -> str:
    for level, markers in (("Enterprise", _ENTERPRISE), ("Dynamic", _DYNAMIC)):
        if any(os.path.exists(os.path.join(root, marker)) for marker in markers):
            return level
    names = _npm_dependencies(root) + _python_dependencies(root)
    first_words = {re.split(r"[-_/]", name.lower().lstrip("@"))[0] for name in names}
    return "Dynamic" if first_words & _BACK_ENDS else "Starter"


def _npm_dependencies(root: str) -> list[str]:
    try:
        package = json.loads(_read(root, "package.json"))
        return [*package.get("dependencies", {}).keys(), *package.get("devDependencies", {}).keys()]
    except (ValueError, AttributeError, RecursionError):
        return []


def _python_dependencies(root: str) -> list[str]:
    """Each name that starts a line, or a quoted requirement in a list."""
    text = _read(root, "requirements.txt") + "\n" + _read(root, "pyproject.toml")
    return re.findall(r"""(?:^|[\[,])[ \t]*["']?([\w-]+)""", text, re.MULTILINE)


def _read(root: str, name: str) -> str:
    try:
        with open(os.path.join(root, name), encoding="utf-8-sig", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
