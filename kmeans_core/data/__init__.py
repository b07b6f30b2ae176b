"""Data to cluster: generated, or read from a person's own file."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmeans_core.data.tables import read_table
else:

    def __getattr__(name: str) -> object:
        # Reading needs pandas and pyarrow, which the first picture must not wait for.
        if name == "read_table":
            from kmeans_core.data.tables import read_table

            return read_table
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["read_table"]
