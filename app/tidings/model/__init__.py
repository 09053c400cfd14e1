"""The values that the other packages hand each other."""
