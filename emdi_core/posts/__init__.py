"""Tables of raw cells as posts and as reference series, with an account of every row."""

from emdi_core.files import NeedsOption
from emdi_core.posts.names import FIELDS
from emdi_core.posts.options import DATE_ORDERS, ReadOptions
from emdi_core.posts.previews import preview
from emdi_core.posts.reader import SCHEMA, PostReader
from emdi_core.posts.reference import Reference, read_reference
from emdi_core.posts.report import FileReport, SetAside

__all__ = [
    "DATE_ORDERS",
    "FIELDS",
    "SCHEMA",
    "FileReport",
    "NeedsOption",
    "PostReader",
    "ReadOptions",
    "Reference",
    "SetAside",
    "preview",
    "read_reference",
]
