"""What the reading pages and their JSON twins ask of the store."""
