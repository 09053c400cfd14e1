"""What the reading pages show, as JSON."""
