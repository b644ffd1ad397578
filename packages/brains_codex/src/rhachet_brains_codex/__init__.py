"""rhachet's adapter for Codex."""
