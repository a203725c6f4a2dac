"""Cardwright's compiler. It may change in any release, so other programs import `cardwright`.

The tools and the runtime's loader use only the names in `__init__.pyi`. Each is imported when first used, so
that a warm start loads no parser.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
