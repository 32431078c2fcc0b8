"""Throw generated good and bad calls at the package, and count what comes of them.

    python -m tests.generated.survey 20000

The calls run in a process of their own, so that a crash or a hang is counted like the rest.
To see one fault again, pass its seed to ``tests.generated.scenarios.play``.
"""

import argparse
import contextlib
import multiprocessing
from collections import Counter
from itertools import count

from tests.generated.outcomes import CLEAR, CRASH, HANG, RESULT, SIDE_EFFECT, UNCLEAR
from tests.generated.scenarios import play

PATIENCE = 600  # seconds: a scenario may be the one that compiles the kernels


def survey(n_calls, first_seed=0):
    """Yield (seed, outcome, function, detail) for at least ``n_calls`` calls."""
    seeds = count(first_seed)
    while n_calls > 0:
        for entry in _until_the_worker_fails(seeds, n_calls):
            n_calls -= 1
            yield entry


def _until_the_worker_fails(seeds, n_calls):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    worker = context.Process(target=_serve, args=(theirs,), daemon=True)
    worker.start()
    theirs.close()
    try:
        while n_calls > 0:
            ours.send(seed := next(seeds))
            if not ours.poll(PATIENCE):
                yield seed, HANG, "", ""
                return
            entries = ours.recv()
            n_calls -= len(entries)
            yield from ((seed, *entry) for entry in entries)
    except (EOFError, ConnectionError):
        yield seed, CRASH, "", ""
    finally:
        ours.close()
        worker.join(5)
        worker.kill()
        worker.join()


def _serve(connection):
    with contextlib.suppress(EOFError):
        while True:
            connection.send(play(connection.recv()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("calls", type=int, help="how many calls to make")
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    totals = Counter(dict.fromkeys([RESULT, CLEAR, UNCLEAR, SIDE_EFFECT, CRASH, HANG], 0))
    for seed, outcome, function, detail in survey(options.calls, options.first_seed):
        totals[outcome] += 1
        if outcome not in (RESULT, CLEAR):
            print(f"seed {seed}: {outcome} in {function}: {detail!a}", flush=True)
    print(f"{totals.total():,} calls:", ", ".join(f"{n:,} {name}" for name, n in totals.items()))
    return totals.total() > totals[RESULT] + totals[CLEAR]


if __name__ == "__main__":
    raise SystemExit(main())
