"""The page `/data`."""
