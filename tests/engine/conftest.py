import pytest

from kmeans_core import backend


@pytest.fixture(autouse=True)
def fastest_backend(monkeypatch):
    """Otherwise the first small runs would test only the plain one."""
    monkeypatch.setattr(backend, "_settled", backend.fastest())
