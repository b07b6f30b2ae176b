"""The page `/tour`."""
