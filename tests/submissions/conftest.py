import pytest
from handing_in import open_caches


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty cache of builds for each test."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("ARENA_CACHE", str(folder))
    with open_caches:
        yield folder
