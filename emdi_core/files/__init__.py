"""Files, folders and archives as blocks of raw cells. Nothing here knows what a cell means."""

from emdi_core.files.errors import NeedsOption
from emdi_core.files.sources import InputFile, find_files

__all__ = ["InputFile", "NeedsOption", "find_files"]
