"""Error rates of the trend, surge and validation verdicts, on seeded simulations and real series.

python -m benchmarks.verdicts [CORPORA/series]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import verdicts_trend as trend
from benchmarks import verdicts_validation as validation

RUNS = 1000
SLOW_RUNS = 400
DRILLS = 100


def print_table(rows: Iterator[trend.Row]) -> None:
    header = next(rows)
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)


def main(folder: str | None = None) -> None:
    print_table(trend.direction_rows(RUNS))
    print_table(trend.recent_rows(RUNS))
    if folder:
        print_table(trend.real_surge_rows(Path(folder)))
    print_table(trend.surge_rows(SLOW_RUNS))
    print_table(trend.quiet_rows(RUNS))
    print_table(validation.agreement_rows(SLOW_RUNS))
    print_table(validation.comparison_rows(SLOW_RUNS))
    print_table(validation.drill_rows(DRILLS))


if __name__ == "__main__":
    main(*sys.argv[1:])
