import re

from fs_port.display import html


def test_users_text_stays_text():
    name = "<b>$x$</b>"
    view = html.card(
        name, html.facts({name: name}), html.table([name], [[name]]), html.preformatted(name)
    )
    assert "<b>" not in view
    assert view.count("&lt;b&gt;<span>$</span>x<span>$</span>&lt;/b&gt;") == 6


def test_a_long_table_is_cut_and_says_so():
    view = html.table(["n"], [[n] for n in range(25)])
    assert view.count("<td") == 20
    assert "5 more" in view


def test_the_numbers_of_a_column_share_their_decimals():
    rows = [(1, 100.0, 2.5e-9), (20, 53.6412, 1.0), (300, float("nan"), float("inf"))]
    cells = re.findall(r">([^<]*)</td>", html.table(["n", "score", "tiny"], rows))
    assert cells[0::3] == ["1", "20", "300"]
    assert cells[1::3] == ["100.00", "53.64", "NA"]
    assert cells[2::3] == ["2.5e-09", "1.0e+00", "Inf"]
