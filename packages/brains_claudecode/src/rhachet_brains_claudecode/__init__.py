"""rhachet's adapter for Claude Code."""
