"""Changing a file that holds secrets, or one that the safety roles depend on."""

from __future__ import annotations

import os

from .._shell.model import DOWNLOAD
from .._switches import SWITCHES, touches, unlinks
from ._actions import Actions

_TEMPLATES = {"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults"}
_NOT_SETTINGS = {"md", "txt", "schema", "js", "mjs", "ts", "py", "j2"}
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_KEY_ENDINGS = (".key", ".p12", ".pfx", ".ppk", ".jks")
_PUBLIC = {"pub", "public", "pubkey", "cert", "certs", "certificate", "cacert", "crt", "csr", "ca"}
_PUBLIC |= {"chain", "fullchain", "bundle", "dhparam", "rootca", "cacerts", "cabundle"}
_VENDORS = {"release", "signing", "archive", "repo", "gpg", "pgp", "keyring", "keyrings"}


def env_file(actions: Actions) -> list[str]:
    """A folder named .env is a virtualenv."""
    return [
        path
        for path in _changed(actions)
        if _name(path) in (".env", ".env*") and not os.path.isdir(path)
    ]


def env_variant(actions: Actions) -> list[str]:
    return [path for path in _changed(actions) if _is_env_variant(_name(path))]


def private_key(actions: Actions) -> list[str]:
    found = [p for p in _changed(actions) if _is_key(_name(p)) and not _is_vendors(p, actions)]
    return found + [path for path in actions.written if _begins_key(actions.texts.get(path, ""))]


def ssh_folder(actions: Actions) -> list[str]:
    return [path for path in _changed(actions) if ".ssh" in path.lower().split("/")]


def switches(actions: Actions) -> list[str]:
    call = actions.call
    targets = [os.path.join(call.root, each) for each in SWITCHES]
    found = [p for p in actions.written if any(touches(p, t, removes=False) for t in targets)]
    # Removing the whole project, or a folder above it, is not about the guard.
    inside = [path for path in actions.removed if path.startswith(call.root + "/.")]
    found += [path for path in inside if any(touches(path, t, removes=True) for t in targets)]
    return found + [" ".join(c.words) for c in actions.commands if unlinks(c, "guard", "fence")]


def _changed(actions: Actions) -> list[str]:
    return actions.written + actions.removed


def _name(path: str) -> str:
    return os.path.basename(path).lower()  # macOS ignores case


def _parts(name: str) -> set[str]:
    return set(name.replace("-", ".").replace("_", ".").split("."))


def _is_env_variant(name: str) -> bool:
    alike = name.startswith((".env.", ".env-", ".env_")) or name.endswith(".env")
    return (
        alike
        and name != ".env"
        and not _parts(name) & _TEMPLATES
        and name.rpartition(".")[2] not in _NOT_SETTINGS
    )


def _is_vendors(path: str, actions: Actions) -> bool:
    """Whether it is a new download, named as a package repository's public key is."""
    words = _parts(_name(path)) | {_name(os.path.dirname(path))}
    downloaded = DOWNLOAD in actions.texts.get(path, "")
    return downloaded and bool(words & _VENDORS) and not os.path.exists(path)


def _begins_key(text: str) -> bool:
    first_line = text.lstrip()[:80].partition("\n")[0]
    return first_line.startswith("-----BEGIN") and "PRIVATE KEY" in first_line


def _is_key(name: str) -> bool:
    if name.startswith(_SSH_KEYS) and "." not in name:
        return True
    if name.startswith("ssh_host_") and name.endswith("_key"):
        return True
    if not name.endswith((".pem", *_KEY_ENDINGS)):
        return False
    parts = _parts(name.rpartition(".")[0])
    if parts & {"pub", "public", "pubkey", *_TEMPLATES}:
        return False
    return not name.endswith(".pem") or "key" in name or not parts & _PUBLIC
