"""rhachet's adapter for Gemini CLI."""
