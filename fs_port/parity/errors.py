"""What can go wrong on R's side of a comparison."""


class RUnavailable(ImportError):
    """rpy2, R or an R package is missing. The message says what to install."""


class RError(RuntimeError):
    """R signalled an error, or its process ended."""
