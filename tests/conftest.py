import os
from pathlib import Path

import pytest
from support.offline import sitecustomize as offline
from threadpoolctl import threadpool_limits

os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, (str(Path(offline.__file__).parent), os.getenv("PYTHONPATH")))
)


@pytest.fixture(autouse=True)
def _the_hub_is_for_marked_tests(request, monkeypatch):
    if request.node.get_closest_marker("models"):
        monkeypatch.setenv(offline.HUB_ALLOWED, "1")
    # The tests below move XDG_CACHE_HOME, and the downloaded encoders must not move with it.
    home = Path(os.getenv("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface"
    monkeypatch.setenv("HF_HOME", os.getenv("HF_HOME", str(home)))


@pytest.fixture(autouse=True, scope="module")
def _one_blas_thread():
    """As in the product. Threads also slow down the many small products here."""
    with threadpool_limits(1):
        yield


def pytest_collection_modifyitems(items):
    """Whole runs go first, so that no worker is left alone with one at the end."""
    items.sort(
        key=lambda item: (
            not {"commands", "test_installed.py", "test_outside_paper.py"} & {*item.path.parts[-2:]}
        )
    )


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folders of five tiny, randomly initialised encoders of the papers' classes."""
    from support.tiny import tiny_encoders  # it imports torch, which most tests do without

    return tiny_encoders(tmp_path_factory.mktemp("encoders"))


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Call the command line in this process, in `tmp_path`. Gives (status, stdout, stderr)."""
    from replication.cli import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("REPLICATION_PROFILE", raising=False)

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["replication", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return call
