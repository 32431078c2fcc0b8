import numpy as np
import pandas as pd
import polars as pl

from fs_port.rbase.named_list import NamedList


def test_small_entries_print_as_a_dict():
    entries = {"RMSE": np.float64(0.25), "nzv": ["a"], "best": {"degree": 1}, "matrix": None}
    assert repr(NamedList(entries)) == repr(entries)


def test_large_entries_print_as_their_size():
    details = NamedList(
        rows=np.arange(1000),
        metrics=NamedList(RMSE=0.25),
        varimp=NamedList(importance=pd.DataFrame(np.ones((30, 2)))),
        names=list(range(21)),
        filtered=pl.LazyFrame({"a": [1]}),
    )
    assert repr(details).splitlines() == [
        "{'rows': <ndarray of 1,000>,",
        " 'metrics': {'RMSE': 0.25},",
        " 'varimp': {'importance': <DataFrame of 30 x 2>},",
        " 'names': <list of 21>,",
        " 'filtered': <LazyFrame, not loaded>}",
    ]


def test_many_entries_are_cut():
    lines = repr(NamedList({f"Fold{k}": k for k in range(50)})).splitlines()
    assert lines[19:] == [" 'Fold19': 19,", " ... and 30 more}"]
