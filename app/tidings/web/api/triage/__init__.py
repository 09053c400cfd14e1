"""The JSON twins of triage, desks, watches and notes."""
