import os
import subprocess
import sys
import tempfile

import pytest

from cardwright_compiler.host import disk_cache
from cardwright_compiler.host.disk_cache import DISK_CACHE, cache_folder, prune_folder


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDWRIGHT_CACHE", str(tmp_path / "mon café"))
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    return tmp_path / "mon café"


def test_a_value_is_made_once_for_each_key():
    assert DISK_CACHE.remember("a", lambda: [1]) == [1]
    assert DISK_CACHE.remember("a", lambda: [2]) == [1]
    assert DISK_CACHE.remember("b\ud800", lambda: None) is None
    assert DISK_CACHE.remember("b\ud800", lambda: 3) is None


def test_another_process_finds_it():
    DISK_CACHE.remember("a", lambda: "first")
    code = "from cardwright_compiler import DISK_CACHE as cache; print(cache.remember('a', lambda: 'second'))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "first\n"


def test_a_failure_is_not_remembered():
    with pytest.raises(ZeroDivisionError):
        DISK_CACHE.remember("a", lambda: 1 // 0)
    assert DISK_CACHE.remember("a", lambda: 2) == 2


@pytest.mark.parametrize("damage", [lambda d: b"", lambda d: d[:-1], lambda d: d.replace(b"right", b"wrong")])
def test_a_damaged_entry_is_made_again(root, damage):
    DISK_CACHE.remember("a", lambda: "right")
    (entry,) = (root / "values").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert DISK_CACHE.remember("a", lambda: "again") == "again"
    assert DISK_CACHE.remember("a", lambda: "a third") == "again"


def test_a_change_to_cardwright_itself_hides_old_entries(monkeypatch):
    DISK_CACHE.remember("a", lambda: 1)
    monkeypatch.setattr(disk_cache, "_own_fingerprint", lambda: "edited")
    assert DISK_CACHE.remember("a", lambda: 2) == 2


def test_an_unwritable_cache_gives_way_to_a_private_folder(root, tmp_path):
    root.write_text("a file stands in the way")
    assert DISK_CACHE.remember("a", lambda: 1) == DISK_CACHE.remember("a", lambda: 2) == 1
    assert cache_folder("values").is_relative_to(tmp_path / "tmp")


def test_a_temporary_folder_that_others_can_write_to_is_not_trusted(root, tmp_path):
    root.write_text("a file stands in the way")
    planted = tmp_path / "tmp" / f"cardwright-{os.getuid()}"
    planted.mkdir()
    planted.chmod(0o777)
    assert not cache_folder("values").is_relative_to(planted)


def test_the_entries_used_longest_ago_go_first(root, monkeypatch):
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 5000)
    for number in range(20):
        DISK_CACHE.remember(str(number), lambda: bytes(1000))
        for entry in (root / "values").iterdir():
            os.utime(entry, (0, entry.stat().st_mtime - 10))
    assert sum(entry.stat().st_size for entry in (root / "values").iterdir()) <= 5000
    assert DISK_CACHE.remember("19", lambda: None) == bytes(1000)
    assert DISK_CACHE.remember("0", lambda: None) is None


def test_pruning_passes_over_a_file_that_is_gone(tmp_path):
    (tmp_path / "gone").symlink_to(tmp_path / "nowhere")
    (tmp_path / "large").write_bytes(bytes(100))
    prune_folder(tmp_path, 10)
    assert not (tmp_path / "large").exists()
