#!/bin/sh
# rhachet launcher, format 1. `rhachet init` writes this file; commit it and don't edit it.
# It finds the installed rhachet, so that hooks fire whatever the agent's PATH is.

[ -z "$RHACHET_LOCATING" ] || exit 1 # another launcher found this one on PATH

case $0 in
*/.agent/bin/rhachet) rh_root=${0%/.agent/bin/rhachet} ;;
.agent/bin/rhachet) rh_root=. ;;
*) rh_root=$(dirname -- "$0")/../.. ;;
esac

# Reads a pointer from stdin, and succeeds if the installation that it names is there.
usable() {
    IFS= read -r rh_format && [ "$rh_format" = "rhachet-pointer 1" ] &&
        IFS= read -r rh_python && IFS= read -r rh_proof && IFS= read -r rh_paths &&
        [ -x "$rh_python" ] && [ -f "$rh_proof" ]
}

pointed() {
    [ -r "$1/.agent/.rhachet/pointer" ] && usable <"$1/.agent/.rhachet/pointer"
}

# Asks a program for its pointer. Another tool that is named rhachet gives none.
asked() {
    [ -x "$1" ] &&
        rh_text=$(PYTHONPATH='' RHACHET_LOCATING=1 "$@" locate 2>/dev/null </dev/null) &&
        printf '%s\n' "$rh_text" | usable && printf '%s\n' "$rh_text"
}

in_venv() {
    asked "$1/.venv/bin/python" -I -m rhachet_runtime ||
        asked "$1/venv/bin/python" -I -m rhachet_runtime
}

on_path() {
    set -f
    IFS=:
    for rh_folder in $PATH; do
        asked "$rh_folder/rhachet" && return
    done
}

found() {
    pointed "$rh_root" && return
    rh_main=$rh_root
    if [ -f "$rh_root/.git" ] && IFS= read -r rh_link <"$rh_root/.git"; then # a linked worktree
        rh_link=${rh_link#gitdir: }
        case $rh_link in /*) ;; *) rh_link=$rh_root/$rh_link ;; esac
        rh_main=${rh_link%/.git/worktrees/*}
        pointed "$rh_main" && return
    fi
    usable <<POINTER
$(in_venv "$rh_root" || { [ "$rh_main" != "$rh_root" ] && in_venv "$rh_main"; } || on_path)
POINTER
}

if found; then
    # -I keeps the repo's files and PYTHON* variables off the import path; -S saves start-up time.
    exec "$rh_python" -I -S -X utf8 -c 'import sys
sys.path += sys.argv.pop(1).split(":")
from rhachet_runtime._entry import launch
launch()' "$rh_paths" "$rh_root" "$@"
fi

echo "rhachet is not installed, so this repo's hooks are off." >&2
echo "hint: run \`pipx install .\` in a checkout of rhachet, then \`rhachet init --hooks\` here" >&2
exit 1
