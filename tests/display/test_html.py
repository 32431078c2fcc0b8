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
