"""Whether the index tracks a reference series, and how much the weights matter."""

from emdi_core.validation.agreement import Agreement, Validation, validate
from emdi_core.validation.correlation import Correlation
from emdi_core.validation.envelope import Envelope, weight_envelope
from emdi_core.validation.reference import align
from emdi_core.validation.weights import WeightMap, explore_weights

__all__ = [
    "Agreement",
    "Correlation",
    "Envelope",
    "Validation",
    "WeightMap",
    "align",
    "explore_weights",
    "validate",
    "weight_envelope",
]
