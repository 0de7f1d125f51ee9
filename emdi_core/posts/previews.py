"""The top of a file as it is written, for asking which column is which."""

import pandas as pd

from emdi_core.files import InputFile, NeedsOption
from emdi_core.files.blocks import Records, Rows
from emdi_core.files.formats import Table
from emdi_core.messages import UserError
from emdi_core.posts.headers import first_header, guessed_header, top_rows
from emdi_core.posts.names import COUNTS
from emdi_core.posts.options import ReadOptions

_COUNT = r"[\d,.]{1,9}[万wWkK]?\+?"


def preview(file: InputFile, options: ReadOptions | None = None, rows: int = 5) -> pd.DataFrame:
    """Raw cells under the likeliest header. Every label can be given to `ReadOptions.columns`."""
    options = options or ReadOptions()
    best = pd.DataFrame()
    for block in Table(file, options.field_of, options.encoding):
        frame = _of_rows(block, options) if isinstance(block, Rows) else _of_records(block, rows)
        if frame.shape[1] > best.shape[1]:  # the widest sheet, rather than a sheet of notes
            best = frame
        if not getattr(block, "sheet", ""):
            break
    return best.head(rows)


def doubt_about_counts(file: InputFile, options: ReadOptions) -> NeedsOption | None:
    """A question, if a count is missing while a column of numbers has no known name."""
    try:
        top = preview(file, options)
    except UserError:
        return None  # reading the file will say why
    known = {options.field_of(name) for name in top}
    if not {"time", "date"} & known or "text" not in known or known.issuperset(COUNTS):
        return None
    unknown = [name for name in top if not options.field_of(name)]
    counted = [name for name in unknown if top[name].astype("str").str.fullmatch(_COUNT, na=False).any()]
    if not counted:
        return None
    return NeedsOption(
        "{file} has no known column for some of likes, shares and comments. Say whether these hold them: "
        "{names}.",
        file=file.name,
        names=", ".join(counted),
    ).about("columns")


def _of_rows(rows: Rows, options: ReadOptions) -> pd.DataFrame:
    top = top_rows(rows)
    found = first_header(rows, options, ("time", "text"))
    at, names = (found[0], list(found[1].names)) if found else guessed_header(top)
    names = [name.strip().strip("\ufeff") for name in names]
    labels = [
        name if name and names.count(name) == 1 else str(number) for number, name in enumerate(names, 1)
    ]
    cells = [(row + [""] * len(names))[: len(names)] for row in top[at + 1 :] if any(row)]
    return pd.DataFrame(cells, columns=labels, dtype=str)


def _of_records(records: Records, rows: int) -> pd.DataFrame:
    sound = (records.flaws == 0).nonzero()[0][:rows]
    columns = {
        name: records.column(at).take(sound).to_pylist() for at, name in enumerate(records.names[:200])
    }
    return pd.DataFrame(columns, dtype=str).fillna("")
