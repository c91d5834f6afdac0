from pathlib import Path

import pytest
from hypothesis import settings

import pathdistill

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory, worker_id):
    """Keep tests out of the user's folders, and let all workers share one warm cache."""
    own = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "PATHDISTILL_HOME", str((own if worker_id == "master" else own.parent) / "home")
        )
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, for tests that install data or damage a cache."""
    monkeypatch.setenv("PATHDISTILL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    """Other people's data, read in place from beside the checkout."""
    if not SHARED_DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED_DATA


@pytest.fixture(scope="session")
def reference(session_home):
    """The embedded reference, with default sources."""
    return pathdistill.load_reference()
