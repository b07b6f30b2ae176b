"""The page `/choose_k`."""
