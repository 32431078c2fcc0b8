"""A matrix like that of ``get_beta_entropy``, as `sdependent` and `plot_beta` take it."""

from typing import Any

from ..rbase.arguments import within_limit
from ..rbase.conditions import listed
from ..rbase.frames import read_table
from ..rbase.screening import refuse_empty, refuse_infinite
from ..rbase.table import Table

MAX_VARIABLES = 5_000


def read_beta(matrix: Any, argument: str) -> Table:
    """A table of finite or missing numbers."""
    if matrix is None:
        raise TypeError(
            f"'{argument}' is None: get_beta_entropy had no matrix to give. See its warning."
        )
    table = read_table(matrix, argument)
    refuse_empty(table, argument)
    way_out = "Pass the top ones only."
    within_limit(f"variables in '{argument}'", len(table.columns), MAX_VARIABLES, way_out)
    if others := [column.label for column in table.columns if not column.kind.is_numeric]:
        raise TypeError(
            f"'{argument}' must hold numbers, unlike {listed(others)}. "
            "Row names belong in the index."
        )
    refuse_infinite(table)
    return table
