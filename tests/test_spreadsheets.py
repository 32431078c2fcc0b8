"""Files as people save them give the clean file's result, or a message that names the cause."""

import io
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fs_port as fs

ROW = np.arange(120)
CLEAN = pd.DataFrame(
    {
        "price": (3000 + 2500 * np.sin(ROW)).round(2),
        "dose": np.array([0.5, 1.5, 2.5, 10.5])[ROW * ROW % 11 % 4],
        "y": (3 * np.sin(ROW) + np.cos(7 * ROW)).round(2),
    }
)
DAYS = pd.date_range("2023-12-20 08:30", periods=30, freq="17D")[ROW % 30]
FOREST = {"ntree": 5, "nodesize": 10, "seed": 1}


def classes(data):
    return np.arange(len(data)) % 3 == 0


# Those that turn text into dummies, and then those that take only numbers.
CODING = {
    "fs_mars": lambda d: fs.fs_mars(d, "y", degree=1, repeats=1, seed=1).model.results,
    "earth": lambda d: fs.earth(d, classes(d)).fitted_values,
    "uvarpro": lambda d: fs.uvarpro(d, **FOREST).results,
    "clusterpro": lambda d: fs.clusterpro(d, **FOREST).importance,
    "MarsClassifier": lambda d: fs.estimators.MarsClassifier().fit(d, classes(d)).predict_proba(d),
    "selection_frequency": lambda d: (
        fs.selection_frequency(fs.uvarpro, d, n_runs=2, **FOREST).frequency
    ),
}
EVERY = CODING | {
    "fs_unsupervised": lambda d: fs.fs_unsupervised(d).scores,
    "cv_glmnet": lambda d: fs.cv_glmnet(d, classes(d), family="binomial", seed=1).cvm,
}
coding = pytest.mark.parametrize("call", CODING.values(), ids=CODING)
every = pytest.mark.parametrize("call", EVERY.values(), ids=EVERY)
pytestmark = pytest.mark.filterwarnings("ignore:There are no points")


def from_pandas(frame, above="", **options):
    return pd.read_csv(io.StringIO(above + frame.to_csv(index=False, **options)))


def from_polars(frame, above="", **options):
    text = above + frame.to_csv(index=False, **options)
    return pl.read_csv(text.encode(), infer_schema_length=None)


def from_excel(frame, above=""):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        frame.to_excel(writer, index=False, startrow=bool(above))
        if above:
            writer.sheets["Sheet1"]["A1"] = "Sales"
    return pd.read_excel(file)


readers = pytest.mark.parametrize("read", [from_pandas, from_polars, from_excel])


def with_cell(column, text, frame=CLEAN):
    return frame.assign(**{column: frame[column].astype(object).mask(ROW == 50, text)})


def refusal(call, data):
    with pytest.raises((ValueError, TypeError)) as caught:
        call(data)
    return str(caught.value)


@every
@readers
def test_a_clean_file_gives_the_frames_numbers(call, read):
    np.testing.assert_array_equal(call(read(CLEAN)), call(CLEAN))


@every
@readers
@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (CLEAN.assign(price=CLEAN["price"].map(lambda v: f"{v}".replace(".", ","))), "decimal="),
        (CLEAN.assign(price=CLEAN["price"].map("{:,}".format)), "thousands="),
        (with_cell("price", "n.a."), "'n.a.'"),
        (with_cell("price", "1.234,5"), "decimal="),
        (CLEAN.assign(price=DAYS.strftime("%d/%m/%Y")), "dates"),
        (CLEAN.assign(price=[f"K-{row:04}" for row in ROW]), "IDs"),
    ],
    ids=["decimal commas", "thousands", "stray text", "stray comma", "dates", "IDs"],
)
def test_a_misread_column_is_named_with_its_cause(call, read, frame, cause):
    message = refusal(call, read(frame))
    assert "'price'" in message
    assert cause in message


@pytest.mark.parametrize(
    "form",
    [
        *("{:.2f} ", "$ {:,.2f}", "{:.0f} €", "EUR {:.2f}", "({:.1f})", "{:.1f}%", "{:.1f} kg"),
        *("\u2212{:.1f}", "{:.1f}-", "{:.2e}", "<{:.0f}", "1'{:05.1f}", "1\u00a0{:05.1f}"),
        *("{:.0f},00 zł", "US${:.2f}", "{:.1f} kWh", "{:.0f} mmHg", "{:.1f}km/h", "PLN {:.2f}"),
        *("{:.0f}₽", "-₩{:.0f}", "{:.1f} m2"),
    ],
)
def test_spellings_of_numbers(form):
    data = CLEAN.assign(price=[form.format(7.5 * (row % 30)) for row in ROW])
    assert "look like numbers" in refusal(fs.uvarpro, data)


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%d-%b", "%b %d", "%B %d, %Y", "%d%b%Y"),
        *("%A, %d %B %Y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%Y-W%W", "%Y年%m月%d日"),
        *("%a %b %d %H:%M:%S %Y", "%d février %Y", "%d de enero de %Y", "%Y-%m-%d %H:%M+02:00"),
        *("%Y-%m-%d %H:%M:%S+01", "%d%b%Y:%H:%M:%S", "%Y%m%dT%H%M%SZ", "%j days %H:%M:%S"),
        *("%Y-%m-%d %H:%M Europe/Paris", "%b %d, %Y at %I:%M %p", "%Y-%m-%d %H:%M UTC+1", "PT%jS"),
    ],
)
def test_spellings_of_dates(form):
    data = CLEAN.assign(day=[day.strftime(form) for day in DAYS])
    assert "look like dates" in refusal(fs.uvarpro, data)


@pytest.mark.parametrize(
    "form",
    [
        *("Market {}", "Decile {}", "Junction {}", "A{:02}", "{}B", "{0}-{0}9", "{} Main St"),
        *("site{}", "Lab {}", "C{}.1", "A*{}:01:01"),
        *("Plot {}.1", "Room 1.{}", "ICD 2{}.1", "Team {} 2020", "{} North"),
    ],
)
def test_honest_categories_pass_in_silence(form):
    data = CLEAN.assign(group=[form.format(10 + row % 30) for row in ROW])
    with warnings.catch_warnings(action="error"):
        assert len(fs.uvarpro(data, **FOREST).xvar_names) == 3 + 30


@pytest.mark.parametrize(
    "levels", [["AA", "Aa", "aa"], ["1", "2", "3+"], ["01", "02", "10"], ["-", "+", "++"]]
)
def test_a_few_honest_codes_pass_in_silence(levels):
    with warnings.catch_warnings(action="error"):
        assert len(fs.uvarpro(CLEAN.assign(g=np.resize(levels, 120)), **FOREST).xvar_names) == 6


@coding
def test_a_factor_is_taken_at_its_word(call):
    codes = [f"{row % 24},5" for row in ROW]
    renamed = pd.Categorical(fs.factor(codes).codes)
    with warnings.catch_warnings(action="ignore"):
        ours, plain = (call(CLEAN.assign(g=g)) for g in (fs.factor(codes), renamed))
    np.testing.assert_array_equal(ours, plain)


@coding
@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (with_cell("dose", "?"), r"'dose' looks like numbers that '\?'"),
        (CLEAN.assign(dose=[f"{row % 3},5" for row in ROW]), "'dose' looks like numbers.*decimal="),
        (with_cell("g", "NORTH", CLEAN.assign(g=["North", "South"] * 60)), "'North', 'NORTH'"),
        (with_cell("g", "N ", CLEAN.assign(g=["N", "S"] * 60)), "'N', 'N '"),
    ],
    ids=["placeholder", "decimal commas", "letter case", "trailing space"],
)
def test_a_few_doubtful_levels_stay_as_in_r_with_a_warning(call, frame, cause):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call(from_pandas(frame))
    assert pd.Series([str(warning.message) for warning in caught]).str.contains(cause).any()


@every
@readers
def test_a_title_row_is_recognised(call, read):
    assert "skiprows=" in refusal(call, read(CLEAN, above="Sales,,\n"))


@every
@pytest.mark.parametrize("separator", [";", "\t", "|"])
@pytest.mark.parametrize(
    ("read", "decimal"), [(from_pandas, "."), (from_pandas, ","), (from_polars, ".")]
)
def test_another_separator_is_recognised(call, separator, read, decimal):
    assert "sep=" in refusal(call, read(CLEAN, sep=separator, decimal=decimal))


ANSWERS = pd.DataFrame({"q1": ROW % 3, "q2": ROW % 5})


def test_a_header_row_above_few_numbers_gets_a_warning():
    with pytest.warns(fs.FsPortWarning, match=r"numbers under 'q\d'.*skiprows="):
        fs.uvarpro(from_pandas(ANSWERS, above="Part A,Part B\n"), **FOREST)


def test_another_separator_is_recognised_among_few_distinct_lines():
    assert "sep=" in refusal(CODING["earth"], from_pandas(ANSWERS, sep=";"))


def test_punctuation_in_the_label_of_a_lone_column_is_no_sign():
    x = pd.Series(["1", "2", "3"] * 40, name="Size; class, rounded")
    assert fs.earth(x, ROW % 3).rsq == pytest.approx(1)


@pytest.mark.parametrize("hold", [list, pd.array, pl.Series])
def test_long_ids_stay_apart_in_a_factor(hold):
    ids = [10**17 + 1, None, 10**17, 9]
    assert pd.Series(list(fs.factor(hold(ids)))).dropna().map(int).tolist() == [
        10**17 + 1,
        10**17,
        9,
    ]


@readers
@pytest.mark.parametrize("name", ["fs_mars", "uvarpro", "fs_unsupervised"])
def test_empty_rows_change_nothing(read, name):
    spaced = CLEAN.set_axis(ROW + ROW // 50).reindex(range(125))
    with warnings.catch_warnings(action="ignore"):
        np.testing.assert_allclose(EVERY[name](read(spaced)), EVERY[name](CLEAN), rtol=1e-14)


@readers
@pytest.mark.parametrize("name", [name for name in EVERY if name != "fs_unsupervised"])
def test_an_empty_column_is_named(read, name):
    assert "filled in for 'notes'" in refusal(EVERY[name], read(CLEAN.assign(notes=None)))


@pytest.mark.parametrize("name", ["fs_mars", "uvarpro"])
def test_a_column_that_costs_most_rows_is_named(name):
    with warnings.catch_warnings(record=True, action="always") as caught:
        EVERY[name](CLEAN.assign(notes=np.where(ROW < 50, ROW, np.nan)))
    assert "50 of 120 rows are complete, because most have no value for 'notes'" in str(
        caught[0].message
    )


def test_new_rows_from_a_misread_file_are_explained():
    model = fs.earth(CLEAN[["price", "dose"]], CLEAN["y"])
    assert "sep=" in refusal(model.predict, from_pandas(CLEAN, sep=";"))
    assert "'price'" in refusal(model.predict, from_pandas(with_cell("price", "n.a.")))


@pytest.mark.parametrize("name", ["fs_mars", "earth", "uvarpro", "cv_glmnet"])
def test_row_numbers_read_as_a_column_are_pointed_out(name):
    text = CLEAN.to_csv()
    with pytest.warns(fs.FsPortWarning, match="'Unnamed: 0' .* row numbers.* index_col=0"):
        EVERY[name](pd.read_csv(io.StringIO(text)))
    for data in (
        pd.read_csv(io.StringIO(text), index_col=0),
        CLEAN.rename(columns={"price": "Unnamed: 0"}),
    ):
        with warnings.catch_warnings():
            warnings.filterwarnings("error", ".*row numbers")
            EVERY[name](data)


@pytest.mark.parametrize("name", ["earth", "uvarpro", "cv_glmnet"])
def test_row_numbers_without_a_name_are_pointed_out(name):
    data = pd.read_csv(io.StringIO(CLEAN.to_csv())).rename(columns={"Unnamed: 0": ""})
    with pytest.warns(fs.FsPortWarning, match="row numbers"):
        EVERY[name](data)
