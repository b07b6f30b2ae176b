"""A visitor's own file: receiving it, choosing its columns, and the page `/data`."""
