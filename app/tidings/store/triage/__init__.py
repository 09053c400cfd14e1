"""What is new to one account: its visits, read marks and mutes."""
