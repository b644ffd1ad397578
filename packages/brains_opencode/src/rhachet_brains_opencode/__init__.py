"""rhachet's adapter for opencode."""
