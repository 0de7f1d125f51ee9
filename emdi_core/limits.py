"""Limits, set above real use. Past one, the answer is a quick refusal rather than a full memory."""

UPLOAD_MB = 1024
MAX_PERIODS = 50_000

TEXT_CHARACTERS = 100_000
ROW_MB = 4

# A file in a gzip or zip archive is streamed, so its size matters less than how far it swells:
# real posts swell 3 to 20 times.
UNPACKED_GB = 100
UNPACKED_RATIO = 200
UNPACKED_RATIO_FROM_MB = 100

# What cannot be streamed: a workbook (unpacked) or an archived Parquet file; one JSON value.
IN_MEMORY_MB = 512
JSON_VALUE_MB = 128
SHEET_CELLS = 30_000_000
REFERENCE_ROWS = 1_000_000

# A file is refused when its bad rows exceed both of these.
BAD_ROWS = 20
BAD_SHARE = 0.2
# With this many bad rows and that share, the rest of the file is not waited for.
BAD_ROWS_TO_STOP = 100_000

MB = 1 << 20
