"""The little that an Aligner's training can be told."""

from dataclasses import dataclass

from shapefit._checks import check_range


@dataclass(frozen=True, kw_only=True)
class AlignerSettings:
    """Everything that `Aligner.train` can be told. It chooses the rest from the data.

    Attributes
    ----------
    tolerance : the error that still counts as right, for the confidences, in % of the object's
        diagonal. ``None`` takes twice the cross-validated median error.
    samples : the starts from which each step is learned. Fewer train sooner, and fit worse.
        ``None`` takes 4,000 to 16,000, by the number of shapes.
    """

    tolerance: float | None = None
    samples: int | None = None

    def __post_init__(self) -> None:
        if self.tolerance is not None:
            check_range("tolerance", self.tolerance, 0.01, 50.0)
        if self.samples is not None:
            check_range("samples", self.samples, 200, 20_000)
