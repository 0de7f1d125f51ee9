"""Where the pages and the bundled data are: beside the packages in a checkout, inside them in a wheel."""

from pathlib import Path

_IN_WHEEL = Path(__file__).parent / "bundled"
ROOT = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parent.parent
DEMO = ROOT / "data" / "demo"
REFERENCES = ROOT / "data" / "references"
TEMPLATES = ROOT / "data" / "templates"

STUDY_VARIABLE = "EMDI_STUDY"  # in the environment: the one study that the operator lets visitors see
