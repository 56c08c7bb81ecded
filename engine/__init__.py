"""The game, its players, the solvers and the batch runner.

The public names are listed in __init__.pyi. Each is imported when it is first used, so that `--help` and the
analysis do not wait for Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
