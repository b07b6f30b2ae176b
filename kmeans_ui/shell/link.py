"""The "Copy link" button, which also says what the link cannot do."""

from kmeans_ui.session.address import address_of
from kmeans_ui.session.settings import SETTINGS, Settings
from kmeans_ui.shell.components import asset, component


def show_copy_link(s: Settings) -> None:
    too_long = [name for name in address_of(s).withheld if not SETTINGS[name].private]
    caveat = f"link_{s.data}" if s.is_private else "link_too_long" if too_long else ""
    names = ("copy_link", "copied", "copy_by_hand", "link_local")
    texts = {name: s.text(f"app.{name}") for name in names}
    copier = component("link", asset("link.css"))
    copier(data=texts | {"caveat": caveat and s.text(f"app.{caveat}")}, key="link")
