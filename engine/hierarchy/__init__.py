"""Coarse-graining: trees that merge a graph's nodes, and what the smaller graphs keep of its spectrum.

Pages import this package, so the modules that need Numba are imported inside the functions that use them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
