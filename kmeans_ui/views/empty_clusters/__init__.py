"""The lesson on empty clusters. `failures` and `division` compute, and the rest draws."""
