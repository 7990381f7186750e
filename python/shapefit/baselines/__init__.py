"""The methods against which the two papers compare themselves."""

from shapefit.baselines.asm import ASM, ASMSettings
from shapefit.baselines.condensation import CondensationASM, CondensationSettings
from shapefit.baselines.triangulated import DPSettings, TriangulatedDP

__all__ = [
    "ASM",
    "ASMSettings",
    "CondensationASM",
    "CondensationSettings",
    "DPSettings",
    "TriangulatedDP",
]
