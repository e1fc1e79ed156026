import os

import pytest

from tests.benchmarks import SHARED_DATA

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The test processes already fill the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("The real photos and tables are not in ../shared/data.")
    return SHARED_DATA


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LVQSTUDIO_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LVQSTUDIO_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def leaves(private_cache):
    """A folder of 36 synthetic photos in three classes. Copy it before changing it."""
    from lvqstudio.data.demo import demo_folder

    return demo_folder(per_class=12)


@pytest.fixture(scope="session")
def survey(leaves, tmp_path_factory):
    """The synthetic photos as a field team would bring them. Copy it before changing it."""
    from tests.surveys import write_survey

    return write_survey(tmp_path_factory.mktemp("field") / "survey", sorted(leaves.glob("*/*.jpg")))
