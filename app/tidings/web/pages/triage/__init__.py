"""The working day: triage, desks, watches and notes."""
