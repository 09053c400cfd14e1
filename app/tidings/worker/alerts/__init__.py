"""The lanes that turn arrivals into notices, and send them on."""
