"""With this folder on PYTHONPATH, Python behaves as if Numba were not installed."""

raise ModuleNotFoundError("No module named 'numba'", name="numba")
