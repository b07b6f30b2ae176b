"""The visitor's own table. Imports wait for a call, since the first picture needs no pandas."""

from kmeans_ui.dataset import Dataset


def uploaded_data() -> Dataset:
    """Raises an `InputError` while there is no file, or no column is chosen."""
    from kmeans_ui.own_data.points import chosen_data

    return chosen_data()


def show_upload_controls() -> None:
    """The sidebar's part."""
    from kmeans_ui.own_data.sidebar import show_sidebar

    show_sidebar()
