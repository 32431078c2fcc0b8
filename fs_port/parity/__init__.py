"""Compare the port with R, live or from a recording."""

import lazy_loader

# Loaded on first use: the process that embeds R imports this, and must start R before NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
