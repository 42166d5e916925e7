"""Times the refusal of input past each limit, under a cap of 1 GB. Exits with 1 if one is wrong or takes a second.

Usage: refusals.py PROGRAM
"""

import json
import sys
import tempfile
from pathlib import Path

from measure import measure

CASES = Path(__file__).resolve().parents[2] / "tests/cli/limits/cases.json"


def main(program: Path) -> int:
    missed = 0
    print("| limit | exit | wall s | CPU s | peak MB |\n|---|---|---|---|---|")
    for case in json.loads(CASES.read_text()):
        with tempfile.TemporaryDirectory() as folder:
            measure(program, folder, case.get("prepare", ""))
            cost = measure(program, folder, f"ulimit -v 1000000; seedjudge {case['command']} --threads 2")
        print(
            f"| {case['limit']} | {cost.status} | {cost.wall_seconds:.2f} | {cost.cpu_seconds:.2f} "
            f"| {cost.peak_mb:.0f} |"
        )
        facts = case["names"] if "code" in case else [case["says"]]
        refused = cost.status == case.get("status", 2) and all(fact in cost.output for fact in facts)
        if not refused or cost.wall_seconds >= 1:
            missed += 1
            print(f"MISSED: {cost.output[:300]}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
