"""statsforecast on the forecast benchmark: python -m benchmarks.forecast_peers CORPORA

statsforecast needs pandas 2, so run this from the checkout in an environment of its own.
"""

import sys
from pathlib import Path

import numpy as np
from statsforecast.models import AutoETS, AutoTheta

from benchmarks.forecast_cases import LEADS, Cases, attention_series, opening, print_table


def main(corpora: Path) -> None:
    cases, rows = Cases.of(opening(attention_series(corpora))), []
    for peer in (AutoETS(season_length=7), AutoTheta(season_length=7)):
        on_index = [peer.forecast(history.index, len(LEADS))["mean"] for history in cases.histories]
        on_log = [peer.forecast(np.log(history.filled), len(LEADS))["mean"] for history in cases.histories]
        rows.append([f"{peer} on D, clipped", *cases.against_last_value(np.clip(on_index, 0.5, 1))])
        rows.append([f"{peer} on log load", *cases.against_last_value(cases.index(np.exp(on_log)))])
    print_table("Peers, 15 days ahead", ["MAE of", "÷ last value", "before the peak", "after it"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
