from types import SimpleNamespace

import pytest

from lvqstudio.cli import main


@pytest.fixture
def lvq(capsys):
    """Run a command and return what it printed; its exit status must be `status`."""

    def run(*arguments, status=0):
        found = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert found == status, err
        return SimpleNamespace(out=out, err=err)

    return run
