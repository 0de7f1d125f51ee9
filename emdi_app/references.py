"""The series that an index is compared with: the bundled ones, the drill's ledger and users' own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

import emdi_core
from emdi_app.bundle import REFERENCES
from emdi_core.index.demand import DemandIndex
from emdi_core.messages import Message, UserError
from emdi_core.quantities import OrderPlan, Refusal, plan_order
from emdi_core.quantities.order import Records
from emdi_core.validation import align

if TYPE_CHECKING:
    from emdi_core.files import InputFile
    from emdi_core.posts import ReadOptions


@dataclass(frozen=True, eq=False)
class Reference:
    name: Message | str
    about: tuple[Message, ...]
    series: pd.Series
    is_ledger: bool  # it counts units, so it can turn the index into quantities
    options: dict[str, str]  # how the command line names it
    material: str | None = None  # what it counts, where that is known


@dataclass(frozen=True)
class Stock:
    records: Records
    on_hand: float = 0
    on_order: float = 0
    service_level: float = 0.9


# File, name, and exactly what it is.
BUNDLED = {
    "red_cross": (
        "wuhan_red_cross_masks_received.csv",
        Message("Wuhan Red Cross: mask consignments received"),
        Message(
            "Consignments containing masks on the Wuhan Red Cross Society's published receipt lists, 29 "
            "January to 11 February 2020, tallied from a volunteer compilation (azurini/data_public). These "
            "are receipts in one city, counted by consignment: not masks handed out, and not the March "
            "series that the paper used, of which no public copy was found. Fourteen days are too few to "
            "show agreement with nationwide posts."
        ),
    ),
    "hot_search": (
        "weibo_hot_search_masks.csv",
        Message("Weibo hot searches about masks"),
        Message(
            "Topics about masks on Weibo's top-50 board, as the mean of each day's snapshots "
            "(Writeup007/weibo_Hot_Search_Data). This is attention on the same platform, not demand."
        ),
    ),
    "new_cases": (
        "china_new_cases.csv",
        Message("New confirmed cases in China"),
        Message(
            "New confirmed COVID-19 cases in China (canghailan/Wuhan-2019-nCoV, MIT licence). Cases are not "
            "demand, and the jump of 12 February 2020 is a change of case definition."
        ),
    ),
}
DRILL_LEDGER = Message("The drill's mask ledger (simulated)")


@cache
def bundled_reference(key: str) -> Reference:
    file, name, about = BUNDLED[key]
    return Reference(
        name,
        (about,),
        _summed(emdi_core.read_reference(one_file(REFERENCES / file)).table),
        False,
        {"reference": key},
    )


def default_reference(index: DemandIndex) -> Reference | None:
    """The Red Cross tally, where it applies: to masks, in early 2020."""
    tally = bundled_reference("red_cross")
    return (
        tally if index.material.name == "masks" and index.load.index.isin(tally.series.index).any() else None
    )


def drill_reference(ledger: pd.DataFrame) -> Reference:
    about = Message(
        "Simulated: masks used each day, which follow the drill's true demand with noise and a lag."
    )
    return Reference(DRILL_LEDGER, (about,), _summed(ledger), True, {"reference": "drill"}, material="masks")


def own_reference(
    file: "InputFile", options: "ReadOptions", columns: Sequence[str] | None = None
) -> Reference:
    """The sum of the named columns, or of every column of quantities."""
    read = emdi_core.read_reference(file, options, columns)
    about = [
        Message("The sum of these columns: {columns}.", columns=", ".join(read.table.columns)),
        *read.report.notes,
    ]
    about += [
        Message("Line {line} was set aside: {reason}.", line=row.line, reason=row.reason)
        for row in read.report.set_aside
    ]
    named = {"reference": str(file.path or file.name), "reference_columns": ",".join(read.table.columns)}
    is_bundled = file.name in (name for name, _, _ in BUNDLED.values())
    return Reference(file.name, tuple(about), _summed(read.table), not is_bundled, named)


def plan_for(index: DemandIndex, reference: Reference, stock: Stock) -> OrderPlan | Refusal:
    """The order for the forecast horizon."""
    if not reference.is_ledger:
        return Refusal(
            Message(
                "{name} does not count units needed or handed out. Give your own ledger.", name=reference.name
            )
        )
    if reference.material not in (None, index.material.name):
        return Refusal(Message("This ledger counts masks. Choose that material, or give another ledger."))
    ledger = align(reference.series, index.calendar.collected.index)
    return plan_order(index.load, ledger, lead_time=index.settings.horizon, **vars(stock))


def one_file(source: Path | tuple[str, bytes]) -> "InputFile":
    files = emdi_core.find_files([source])
    if len(files) != 1:
        raise UserError("This holds {count} tables. Give one file with one table.", count=len(files))
    return files[0]


def _summed(table: pd.DataFrame) -> pd.Series:
    return table.sum(axis=1, min_count=1).astype(float)
