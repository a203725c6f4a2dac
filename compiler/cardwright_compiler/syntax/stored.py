"""Turns a file's syntax trees into bytes and back. Their spans then point at the very file that is given."""

from __future__ import annotations

import io
import pickle
from typing import Any

from ..diagnostics import SourceFile
from .tree import Node


def _the_file() -> SourceFile:
    """Stands for the file in the bytes."""
    raise AssertionError


class _Packer(pickle.Pickler):
    dispatch_table = {SourceFile: lambda _: (_the_file, ())}  # noqa: RUF012 - pickle looks for it here


class _Unpacker(pickle.Unpickler):
    def __init__(self, data: bytes, file: SourceFile) -> None:
        super().__init__(io.BytesIO(data))
        self._file = file

    def find_class(self, module: str, name: str) -> Any:
        return (lambda: self._file) if name == _the_file.__name__ else super().find_class(module, name)


def packed(trees: list[Node]) -> bytes:
    _Packer(data := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(trees)
    return data.getvalue()


def unpacked(data: bytes, file: SourceFile) -> list[Node]:
    trees: list[Node] = _Unpacker(data, file).load()
    return trees
