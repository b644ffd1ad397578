"""Tries hooks on a real coding agent, against a scripted model."""
