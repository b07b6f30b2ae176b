"""The visitor's own table."""

from kmeans_core.errors import InputError
from kmeans_ui.dataset import Dataset


def uploaded_data() -> Dataset:
    raise InputError("no_upload", "No file has been uploaded.")


def show_upload_controls() -> None:
    """The sidebar's part."""
