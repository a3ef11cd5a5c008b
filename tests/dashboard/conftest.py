import pytest

from dashboard.frame import hosting
from dashboard.storage import home
from dashboard.storage.library import Library


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOAL_HOME", str(tmp_path / "home"))


@pytest.fixture
def library():
    """The one that a `Tab` opens, outside a classroom."""
    return Library(home.personal_folder(), hosting.MAX_WORKSPACE_BYTES)
