"""The steps from a file's bytes to its table. Private: use `kmeans_core.data.tables`."""
