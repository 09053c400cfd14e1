"""Inputs that are fetched: the only readers that use the network."""
