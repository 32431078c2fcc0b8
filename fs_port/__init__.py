"""R's featR and unsupervised varPro in Python: the same call, data and seed, the same numbers."""

import lazy_loader

# The public names stand in __init__.pyi. Each is imported on first use, as Numba is slow to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

__version__ = "0.1.0"
