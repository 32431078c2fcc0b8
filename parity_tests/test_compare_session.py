"""The R session: values cross unchanged, text stays data, and failures are plain."""

import os
import signal

import numpy as np
import pandas as pd
import pytest

from fs_port.parity import RError, RUnavailable
from fs_port.parity.session import RSession, r_session

pytestmark = pytest.mark.live_r


def test_columns_arrive_with_their_types_and_gaps():
    frame = pd.DataFrame(
        {
            "double": [0.1, None],
            "integer": pd.array([1, None], "Int64"),
            "huge": pd.array([2**31, None], "Int64"),
            "logical": pd.array([True, None], "boolean"),
            "text": ["NA", None],
            "ordered": pd.Categorical(["low", None], ["low", "high"], ordered=True),
            "date": pd.to_datetime(["2024-02-29", None]),
        }
    )
    describe = "function(d) unname(sapply(d, function(x) paste(class(x)[1], x[1], is.na(x[2]))))"
    assert r_session().function(describe)(frame) == [
        "numeric 0.1 TRUE",
        "integer 1 TRUE",
        "numeric 2147483648 TRUE",
        "logical TRUE TRUE",
        "character NA TRUE",
        "ordered low TRUE",
        "Date 2024-02-29 TRUE",
    ]


def test_doubles_cross_bit_for_bit():
    values = np.array([[1 / 3, -0.0, 5e-324], [np.inf, 1.7976931348623157e308, 0.1]])
    assert r_session().call("identity", values).tobytes() == values.tobytes()


def test_names_and_missing_integers_come_back():
    named = r_session().function("function() c(a = 1L, b = NA)")()
    pd.testing.assert_series_equal(named, pd.Series({"a": 1, "b": np.nan}))


def test_names_and_labels_are_never_code():
    names = ['`); stop("ran"); (`', "a b", "a b", "é\\\n'"]
    frame = pd.DataFrame([names]).set_axis(names, axis=1)
    back = r_session().call("identity", frame)
    assert list(back.columns) == list(back.iloc[0]) == names


def test_an_error_leaves_the_session_usable():
    with pytest.raises(RError, match="out of luck"):
        r_session().call("stop", "out of luck")
    assert r_session().call("sum", [1, 2]) == 3


def test_text_order_is_english_in_any_locale_and_after_r_has_ended(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.delenv("R_ICU_LOCALE", raising=False)
    session = RSession()
    with pytest.raises(RError, match="R ended unexpectedly"):
        session.call("quit", "no")
    assert session.call("sort", ["f", "B", "é", "a", "_z"]) == ["_z", "a", "B", "é", "f"]
    session.close()


def test_ctrl_c_stops_r_and_leaves_no_stale_answer(tmp_path):
    session, finished = RSession(), tmp_path / "finished"
    slow = "function(pid, path) { tools::pskill(pid, 2); Sys.sleep(30); file.create(path) }"
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.siginterrupt(signal.SIGINT, False)  # as importing Polars leaves it
    try:
        with pytest.raises(KeyboardInterrupt):
            session.function(slow)(os.getpid(), str(finished))
    finally:
        signal.signal(signal.SIGINT, before)
    assert session.call("identity", "fresh") == ["fresh"]
    assert not finished.exists()
    session.close()


def test_without_r_the_message_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    with pytest.raises(RUnavailable, match="R was not found"):
        RSession()
    monkeypatch.setenv("R_HOME", str(tmp_path))
    with pytest.raises(RUnavailable, match="Set R_HOME to what `R RHOME` prints"):
        RSession()
