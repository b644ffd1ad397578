#!/bin/sh
grep -q after-cd || exit 0
printf '%s\n' "$CLAUDE_PROJECT_DIR" "$RHACHET_ROLE_DIR" >.probe/where
