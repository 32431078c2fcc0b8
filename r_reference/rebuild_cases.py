"""Record the cases again from R, and say whether R still gives the recorded answers.

    python r_reference/rebuild_cases.py [--check] [CASE.json ...]

Each case supplies its own call, data and seed. This needs rpy2 and an R with the originals: featR,
and varPro in the version that the case names. So a full rebuild takes one run with each varPro.
"""

import argparse
import json
import sys
from pathlib import Path

from fs_port.parity import Case, read_case
from fs_port.parity.comparison import Field, compare_fields
from fs_port.parity.r_side import find_oracle, r_fields, record
from fs_port.parity.session import r_session

CASES = Path(__file__).parent / "cases"
MAX_ROWS = 60
NUDGES = 10


def changes(case: Case) -> list[Field]:
    """The fields in which today's R departs from the recording."""
    fields = compare_fields(case.call.function, r_fields(case.call), case.result, case.partial)
    return [field for field in fields if field.status != "equal"]


def rewrite(path: Path, case: Case) -> None:
    """Replace the case by a new recording of its call."""
    data = json.loads(path.read_bytes())["data"]
    record(case.call, case.r_code, path, data if isinstance(data, str) else None, MAX_ROWS, NUDGES)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="*", type=Path, metavar="CASE.json", help="default: all")
    parser.add_argument("--check", action="store_true", help="compare only; write nothing")
    options = parser.parse_args()
    changed = False
    for path in options.paths or sorted(CASES.glob("*/*.json")):
        case, name = read_case(path), f"{path.parent.name}/{path.stem}"
        needed = case.oracle.versions.get("varPro")
        if needed and r_session().version("varPro") != needed:
            print(f"{name}: left as it is, since it needs varPro {needed}")
            continue
        oracle, moved = find_oracle(case.call.function), changes(case)
        print(f"{name}: {'changed' if moved else 'the same'} in {oracle}")
        for field in moved:
            print(f"  {field.name}: {field.detail}")
        changed |= bool(moved)
        if not options.check:
            rewrite(path, case)
    return int(changed and options.check)


if __name__ == "__main__":
    sys.exit(main())
