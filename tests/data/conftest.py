import pytest

from tests.data.town import write_town


@pytest.fixture(autouse=True)
def town(tmp_path, monkeypatch):
    """A folder of its own, with no stored study, that holds tas.nc and wards.gpkg."""
    monkeypatch.setenv("OTC_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    write_town(tmp_path)
