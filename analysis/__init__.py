"""Statistics over stored results. docs/python.md describes the public names, which __init__.pyi lists.

Each is imported when it is first used, so that `--help` and `simulate` do not wait for pandas.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
