import pyarrow as pa
import pytest

from emdi_core.files import blocks, find_files, text
from emdi_core.posts import SCHEMA, PostReader, ReadOptions


@pytest.fixture(scope="session")
def read():
    """Read text, bytes or a path. The reader comes back with its `posts` and `column(name)`."""

    def read(content, name="posts.csv", required=("time", "text"), growing=False, resume=None, **options):
        content = content.encode() if isinstance(content, str) else content
        [file] = find_files([(name, content) if isinstance(content, bytes) else content])
        reader = PostReader(file, ReadOptions(**options), required, growing, resume)
        table = pa.concat_tables([SCHEMA.empty_table(), *reader])
        table.validate(full=True)
        reader.posts = table.to_pylist()
        reader.column = lambda field: table[field].to_pylist()
        reader.times = [str(time) for time in reader.column("time")]
        reader.set_aside = [(row.line, str(row.reason)) for row in reader.report.set_aside]
        reader.notes = " ".join(map(str, reader.report.notes))
        return reader

    return read


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Blocks that end in the middle of rows, quotes and characters."""
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 150)
    monkeypatch.setattr(text, "_PIECE_BYTES", 7)
