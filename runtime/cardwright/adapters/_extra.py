"""The adapters need the extra "rl". Its absence gets one line that names it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..contract.errors import Error


class MissingExtra(Error, ImportError):
    pass


@contextmanager
def needs_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        how = 'In Cardwright\'s folder, run: pip install ".[rl]"'
        if (package := __name__.partition(".")[0]) != "cardwright":
            how = f'Run: pip install "{package}[rl]"'
        raise MissingExtra(f'This adapter needs the extra "rl", for {error.name}. {how}') from None
