"""Two data sets from R's mlbench package (Leisch and Dimitriadou), as R holds them.

mlbench took both from the UCI Machine Learning Repository.
"""

from importlib.resources import files

import pandas as pd

__all__ = ["boston_housing", "glass"]


def boston_housing() -> pd.DataFrame:
    """mlbench's ``BostonHousing``: 506 census tracts of Boston in 1970.

    ``medv`` is the median home value in thousands of dollars, capped at 50, and ``chas`` is a
    factor. From Harrison and Rubinfeld (1978), "Hedonic housing prices and the demand for clean
    air", Journal of Environmental Economics and Management 5, 81-102.

    Warnings
    --------
    Column ``b`` is 1000 (B - 0.63)², where B is the share of Black residents. The authors shaped
    it on the assumption that racial segregation raises house prices, and the share cannot be
    recovered from it. A model that uses ``b`` builds that assumption in. The data is here because
    varPro's examples use it: check numbers with it, and draw no conclusions about housing.

    Examples
    --------
    >>> import fs_port as fs
    >>> fs.datasets.boston_housing().shape
    (506, 14)
    """
    return _read("BostonHousing.csv", "chas")


def glass() -> pd.DataFrame:
    """mlbench's ``Glass``: the refractive index and eight oxides of 214 glass fragments.

    ``Type`` is a factor with six levels. Collected by B. German of the Home Office Forensic
    Science Service, and donated to the UCI repository by Vina Spiehler.

    Examples
    --------
    >>> import fs_port as fs
    >>> list(fs.datasets.glass()["Type"].cat.categories)
    ['1', '2', '3', '5', '6', '7']
    """
    return _read("Glass.csv", "Type")


def _read(name: str, factor: str) -> pd.DataFrame:
    with files(__name__).joinpath(name).open("rb") as file:
        frame = pd.read_csv(file, dtype=str)  # as text: the parser of pandas 2 may lose a last bit
    return frame.astype({**dict.fromkeys(frame.columns, float), factor: "category"})
