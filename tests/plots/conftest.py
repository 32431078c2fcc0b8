import matplotlib.pyplot as plt
import pytest


@pytest.fixture(autouse=True)
def headless(monkeypatch):
    plt.switch_backend("agg")
    plt.close("all")
    monkeypatch.setattr(plt, "show", lambda: pytest.fail("A plot called show."))
    yield
    plt.close("all")
