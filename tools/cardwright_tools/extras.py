"""Optional dependencies. A missing one gets a single line that names its extra."""

from __future__ import annotations

import importlib.util

from cardwright import Error

_MODULES = {
    "cluster": ("distributed",),
    "lsp": ("pygls",),
    "report": ("matplotlib", "scipy", "threadpoolctl"),
    "sheets": ("odfdo", "openpyxl"),
    "studio": ("django", "django_ace", "pypdfium2", "reportlab", "waitress"),
    "train": ("numpy", "scipy", "threadpoolctl"),
}


def require(extra: str, purpose: str) -> None:
    """Call this before importing what the extra installs."""
    for module in _MODULES[extra]:
        if importlib.util.find_spec(module) is None:
            raise Error(
                f'{purpose} needs the extra "{extra}", for {module}. '
                f'In Cardwright\'s folder, run: pip install ".[{extra}]"'
            )
