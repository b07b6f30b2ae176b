"""All that needs Numba. It is the optimisation of plain.py, and only backend.py imports it."""
