"""Measure agreement with R on many generated calls, without stopping at a difference.

    python -m parity_tests.survey fs_mars --calls 1000 --folder survey

Each verdict is logged in the folder at once, so a stopped survey carries on where it was. A call
that differs is pickled there, beside its report.
"""

import argparse
import json
import pickle
import traceback
from pathlib import Path

import joblib
from hypothesis import HealthCheck, Phase, given, seed, settings

from parity_tests.calls import CALLS
from parity_tests.oracles import POLICIES
from parity_tests.verdicts import judge, tally

BATCH = 300


def batch_of_calls(function, number):
    calls = []

    @seed(number)
    @settings(
        max_examples=BATCH,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(CALLS[function])
    def collect(call):
        calls.append(call)

    collect()
    return calls


def verdict_row(call, policy, path):
    try:
        verdict = judge(call, policy)
        row, account = verdict.row(), str(verdict.report)
    except Exception:
        row = {"function": call.function, "oracle": "nothing (an error)", "outcome": "differs"}
        row, account = row | {"selects": False, "other selection": False}, traceback.format_exc()
    if row["outcome"] == "differs" or row["other selection"]:
        path.with_suffix(".pickle").write_bytes(pickle.dumps(call))
        path.with_suffix(".txt").write_text(account, "utf-8")
    return row


def survey(function, wanted, policy, folder, first_batch):
    """The verdicts on ``wanted`` distinct calls."""
    log = folder / f"{function}.jsonl"
    log.touch()
    rows = {row["call"]: row for row in map(json.loads, log.read_text("utf-8").splitlines())}
    number = max((row["batch"] for row in rows.values()), default=first_batch)
    while len(rows) < wanted:
        for call in batch_of_calls(function, number):
            key = joblib.hash(call)[:12]
            if key not in rows and len(rows) < wanted:
                row = verdict_row(call, policy, folder / f"{function}-{key}")
                rows[key] = row | {"call": key, "batch": number}
                with log.open("a", encoding="utf-8") as file:
                    print(json.dumps(rows[key]), file=file)
        number += 1
    return list(rows.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("functions", nargs="+", choices=CALLS)
    parser.add_argument("--calls", type=int, default=1000, help="distinct calls per function")
    parser.add_argument("--oracle", choices=POLICIES, default="auto")
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0, help="of the first batch; others count on")
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    rows = [
        row
        for function in asked.functions
        for row in survey(function, asked.calls, asked.oracle, asked.folder, asked.seed)
    ]
    print(tally(rows))
    return any(row["outcome"] == "differs" for row in rows)


if __name__ == "__main__":
    raise SystemExit(main())
