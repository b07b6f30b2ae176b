"""The page `/results`: what the current clustering says, and taking it away."""
