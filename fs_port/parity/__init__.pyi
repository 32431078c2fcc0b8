from .errors import RError as RError
from .errors import RUnavailable as RUnavailable
