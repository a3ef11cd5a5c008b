"""Everything that makes a Graph: files, vessel tracks, ratings and generators.

Names load on first use, so that importing a settings module from here does not load the readers' libraries.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
