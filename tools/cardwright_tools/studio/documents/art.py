"""Copies a picture into the set's folder, for a card's `art` line."""

from __future__ import annotations

from itertools import count
from pathlib import PurePosixPath

from cardwright import Error
from cardwright.contract.files import write_atomically

from ...printing.assets import BadAsset, ending_of
from ...writing import file_stem, make_folder
from ..folder import Folder

_FOLDER = "art"


def keep(folder: Folder, name: str, contents: bytes) -> str:
    """Gives its name from the top of the folder. It replaces no other picture."""
    if folder.why_read_only:
        raise Error(folder.why_read_only)
    try:
        stem, ending = f"{_FOLDER}/{file_stem(PurePosixPath(name).stem)}", ending_of(contents)
    except BadAsset as fault:
        raise Error(f"{name} {fault}.") from None
    for number in count(1):
        path = folder.inside(kept := f"{stem} {number}{ending}" if number > 1 else stem + ending)
        if not path.exists():
            make_folder(path.parent)
            write_atomically(path, contents)
        if path.is_file() and path.stat().st_size == len(contents) and path.read_bytes() == contents:
            break
    return kept
