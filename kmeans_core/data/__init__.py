"""Data to cluster: generated, or read from a person's own file."""
