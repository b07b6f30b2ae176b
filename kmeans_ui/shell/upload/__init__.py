"""The controls that take a file in and choose its columns."""
