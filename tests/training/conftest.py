import pytest

from cardwright._bot import trained
from cardwright_compiler import cache_folder
from cardwright_tools.training import keeping


@pytest.fixture(autouse=True)
def policies(tmp_path, monkeypatch):
    """Each test starts with no trained policy, and trains briefly where it gives no budget."""
    folder = tmp_path / "policies"
    folder.mkdir()
    monkeypatch.setattr(
        keeping, "cache_folder", lambda part: folder if part == "policies" else cache_folder(part)
    )
    monkeypatch.setattr(keeping, "DEFAULT_SECONDS", 0.02)
    monkeypatch.setattr(trained, "_in_use", {})
    return folder
