import pytest

from compositionality.dictionaries import added


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test has its own folder of added dictionaries."""
    monkeypatch.setenv(added.VARIABLE, str(tmp_path / "added"))
    return tmp_path / "added"
