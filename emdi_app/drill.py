"""The drill as files, so that it goes through the same reader as anyone's posts."""

from emdi_app.spreadsheets import csv_file
from emdi_core.drill import Drill


def drill_file(drill: Drill) -> tuple[str, bytes]:
    # Not through csv_file, whose apostrophe before a leading @ would change the posts.
    return "simulated_drill.csv", drill.posts.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def ledger_file(drill: Drill) -> bytes:
    return csv_file(drill.ledger.assign(source="simulated"))
