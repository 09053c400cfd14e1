"""Being told: notices, the alerts that give them, channels, and the private feed."""
