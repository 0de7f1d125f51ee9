"""A simulated emergency with a known true demand, for practice and for measuring. Nothing in it is real."""

from emdi_core.drill.simulation import Drill, simulate

__all__ = ["Drill", "simulate"]
