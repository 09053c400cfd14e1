"""One file per format. Each imports its library only when a file of that format is met."""
