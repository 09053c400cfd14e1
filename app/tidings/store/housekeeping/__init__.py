"""What admins mend in received data."""
