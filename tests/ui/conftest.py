import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from benchmarks.harness import ROOT


@pytest.fixture
def open_app(monkeypatch):
    """Runs a page with these settings in its address. It may not raise."""
    # AppTest makes every run a fresh server's first, whose extra rerun would swallow clicks.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)

    def open_page(page=None, **settings):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        app.query_params.update({name: str(value) for name, value in settings.items()})
        if page:
            app.switch_page(f"pages/{page}.py")
        assert not app.run().exception
        return app

    return open_page
