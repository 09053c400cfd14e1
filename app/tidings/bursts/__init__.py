"""Feature counts over time to bursts (Swan and Allan, section 2)."""
