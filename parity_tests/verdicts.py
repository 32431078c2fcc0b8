"""The verdict on one generated call, and the tally of many."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fs_port.parity import Report
from fs_port.parity.compare import compare_call
from fs_port.parity.comparison import compare_fields
from fs_port.parity.fields import FIELDS
from fs_port.parity.values import Refusal
from parity_tests import repairs
from parity_tests.oracles import stand_in_for

NUDGES = 60
LOST_NAME = re.compile(r"x\.f|[VX]\d+|c\.0\..*")
OUTCOMES = ["equal", "both refuse", "repaired", "tie", "differs"]

# The field that shows whether a fit found anything, and its number of entries if it did not.
FINDINGS = {
    "fs_unsupervised": ("selected", 0),
    "fs_mars": ("selected", 0),
    "earth": ("selected_terms", 1),
    "uvarpro": ("vimp_all", 0),
    "get_beta_entropy": ("beta", 0),
    "clusterpro": ("n_points", 0),
    "cv_glmnet": ("coef_min", 1),
    "sdependent": ("signal_vars", 0),
}


def selects(function, fields):
    """Whether this answer is a real fit that found something."""
    name, when_empty = FINDINGS[function]
    found = fields.get(name)
    return found is not None and bool(np.count_nonzero(pd.DataFrame(found).fillna(0)) > when_empty)


@dataclass(frozen=True)
class Verdict:
    """``report`` is on the call after the ``repairs`` that changed R's own answer."""

    report: Report
    repairs: tuple[str, ...] = ()

    def row(self):
        report = self.report
        selections = [sorted(side.get("selected", ())) for side in (report.port, report.r)]
        holds = [True, report.refused, self.repairs, report.ties, report.differences]
        return {
            "function": report.function,
            "oracle": str(report.oracle),
            "outcome": [outcome for outcome, it in zip(OUTCOMES, holds, strict=True) if it][-1],
            "selects": selects(report.function, report.r),
            "other selection": selections[0] != selections[1],
            "stage": report.first_divergence,
            "repairs": self.repairs,
        }


def judge(call, policy):
    """Compare a call with R. Where R has an accident, its answer on the repaired input counts."""
    stand_in = stand_in_for(call, policy)
    if stand_in is None:
        call = _without_version(call)
    first = report = compare_call(call, stand_in, nudges=0)
    tried, made = [], []
    while not report.ok and (repair := _next_repair(report, call, tried)):
        tried.append(repair)
        mended = repair(call)
        trial = compare_call(mended, stand_in, nudges=0)
        # R's filters can be wrong without harm to the rest of its answer.
        checks_itself = repair is repairs.filtered_beforehand
        if checks_itself or _gist(trial.function, trial.r) != _gist(report.function, report.r):
            call, report = mended, trial
            made.append(repair.__name__)
    assert _gist(call.function, first.port) == _gist(call.function, report.port), made
    if any(accident.name == "one-level factor" for accident in report.accidents):
        return Verdict(_with_lost_names(report), (*made, "lost name put back"))
    return Verdict(report if report.ok else compare_call(call, stand_in, NUDGES), tuple(made))


def _without_version(call):
    """The installed varPro decides it."""
    args, uvarpro_args = (
        {name: value for name, value in given.items() if name != "varpro_version"}
        for given in (call.args, call.uvarpro_args)
    )
    return replace(call, args=args, uvarpro_args=uvarpro_args)


def _next_repair(report, call, tried):
    if report.port["refusal"] is not None:
        return None
    candidates = [repairs.REPAIRS[a.name] for a in report.accidents if a.name in repairs.REPAIRS]
    labels = list(call.data.columns)
    if labels != list(repairs.plain_names(labels).values()) and call.function != "sdependent":
        candidates.append(repairs.renamed)
    return next((repair for repair in candidates if repair not in tried), None)


def _gist(function, fields):
    """What a repair leaves alone in a right answer: all but names and messages."""
    if function == "sdependent":
        return str(fields)
    gist = {}
    for spec in FIELDS[function]:
        value = fields.get(spec.name)
        if isinstance(value, Refusal):
            gist[spec.name] = "refused"
        elif spec.name == "selected" and value:
            gist[spec.name] = fields["scores"].index.get_indexer_for(value).tolist()
        elif spec.name == "new_predictions" and value is not None:
            gist[spec.name] = pd.DataFrame(value).drop_duplicates().to_numpy().tolist()
        elif value is not None and not isinstance(value, list):
            numbers = np.ravel(np.asarray(value, float))
            gist[spec.name] = repr((np.sort(numbers) if spec.ranked_by else numbers).tolist())
    return gist


def _with_lost_names(report):
    """No input keeps R from losing a one-level factor's name, so it is put back in R's answer."""
    ours, theirs = report.port["xvar_names"], report.r["xvar_names"]
    lost = {old: new for old, new in zip(theirs, ours, strict=True) if LOST_NAME.fullmatch(old)}
    named = {k: v.rename(index=lost) for k, v in report.r.items() if k in ("vimp_all", "mse_all")}
    r = {**report.r, **named, "xvar_names": [lost.get(name, name) for name in theirs]}
    return replace(report, r=r, fields=compare_fields(report.function, report.port, r))


def tally(rows):
    """The verdicts' rows, counted by function and oracle."""
    rows = pd.DataFrame(rows)
    counts = pd.get_dummies(pd.Categorical(rows["outcome"], OUTCOMES)).set_axis(OUTCOMES, axis=1)
    counts = counts.assign(calls=1).join(rows[["selects", "other selection"]])
    totals = counts.groupby([rows["oracle"], rows["function"]], sort=False).sum()
    return "\n\n".join(
        f"Against {oracle}:\n{table.droplevel(0).rename_axis(None).to_string()}"
        for oracle, table in totals[["calls", "selects", *OUTCOMES, "other selection"]].groupby(
            level=0
        )
    )
