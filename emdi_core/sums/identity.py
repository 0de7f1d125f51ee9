"""What makes two rows the same post, and which copy is the better one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from emdi_core.scores.hashing import combine, hash_strings

_COUNTS = ("likes", "shares", "comments")
_CRAWL_BITS = 22  # ten-minute steps from 2000, until 2079
_YEAR_2000 = 946_684_800


def identify(posts: pa.Table) -> pa.Table:
    """Adds the fingerprints that `duplicates` compares, and drops the author's name.

    Of two copies the higher `rank` wins (more engagement, then the later crawl), and then the higher `tie`
    (the longer text, then a fingerprint of the row), so the order of files never decides.
    """
    column = {name: posts[name].combine_chunks() for name in posts.column_names}
    seconds = column["time"].cast(pa.int64()).to_numpy()
    crawled = column["crawled_at"].cast(pa.int64()).fill_null(0).to_numpy()
    counts = [column[name].to_numpy() for name in _COUNTS]
    text, author, by_id = (hash_strings(column[name]) for name in ("text", "author", "id"))
    engagement = sum(np.minimum(count, 1 << 39) for count in counts)
    length = np.minimum(pc.binary_length(column["text"]).to_numpy(), 0xFFFF).astype(np.uint64)
    given = column["p_positive"].fill_null(-1).to_numpy()
    fingerprints = {
        "has_id": by_id != 0,
        "key": np.where(by_id != 0, by_id, combine(seconds, text, author, column["twin"].to_numpy())),
        # Spreadsheets that round ids drop seconds too.
        "content": combine(seconds // 60, text),
        "author_key": author,
        "rank": engagement << _CRAWL_BITS | np.clip((crawled - _YEAR_2000) // 600, 0, (1 << _CRAWL_BITS) - 1),
        "tie": length << 48 | combine(seconds, text, author, crawled, given, *counts) >> 16,
    }
    kept = {name: column[name] for name in ("file", "line", "id", "text", "time", "crawled_at", *_COUNTS)}
    return pa.table({**kept, "given": column["p_positive"], **fingerprints})
