"""Saved searches and watches, the notices that they give, and the outbox."""
