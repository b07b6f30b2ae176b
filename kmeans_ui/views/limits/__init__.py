"""The page `/limits`."""
