"""Names the training samples whose labels the held-out fits contradict."""

import warnings
from dataclasses import dataclass

import numpy as np

from shapefit._types import Complexes, Floats
from shapefit.aligner.trials import Trials
from shapefit.data.dataset import Dataset, LabelWarning
from shapefit.shape.procrustes import poses

_MOST_NAMED = 20
_FEWEST_SAMPLES = 8
# A point is far off beyond this many times its landmark's usual error, and this % of the diagonal.
_SWAP, _STRAY = (4.0, 2.0), (10.0, 10.0)
_ODD, _UNLIKE = 2.5, 6.0  # times a landmark's usual distance from the mean shape
_SOUND = 2.5  # a fit whose typical point is within this many usual errors can be believed
_SURE = 0.99


@dataclass(frozen=True)
class _Comparison:
    """One sample, in % of its diagonal. A missing landmark has an error of 0."""

    fitted: Complexes
    labelled: Complexes
    errors: Floats
    oddness: Floats
    presence: float

    def fault(self, usual: Floats, names: list[str]) -> str | None:
        errors = self.errors
        far, astray = (
            errors > np.maximum(times * usual, least) for times, least in (_SWAP, _STRAY)
        )
        if _median(errors / usual) > _SOUND:
            if _median(self.oddness) > _UNLIKE:
                return "its shape is unlike the others; are its landmarks in order?"
            is_elsewhere = self.presence > _SURE and 2 * astray.sum() > np.count_nonzero(errors)
            return "the picture shows the object in another place or pose" if is_elsewhere else None
        # Where a label is plausible for its shape, the fit is as likely to be wrong.
        far, astray = (np.flatnonzero(some & (self.oddness > _ODD)) for some in (far, astray))
        # Two points are swapped if each label lies where the other was fitted.
        misses = abs(self.fitted[far, None] - self.labelled[far]) / errors[far, None]
        misses = np.maximum(misses, misses.T)
        if misses.size and misses.min() < 1 / 3:
            first, second = far[list(np.unravel_index(misses.argmin(), misses.shape))]
            return f"the landmarks {names[first]} and {names[second]} seem swapped"
        if len(astray) and self.presence > 0.5:
            worst = astray[errors[astray].argmax()]
            return f"the landmark {names[worst]} is off by {errors[worst]:.0f}% of the diagonal"
        return None


def warn_of_suspects(data: Dataset, mean: Complexes, trials: Trials) -> None:
    # Each sample is judged by the fit that agrees with it best.
    order = np.lexsort((trials.errors, trials.samples.owners))
    best = order[np.unique(trials.samples.owners[order], return_index=True)[1]]
    if len(best) < _FEWEST_SAMPLES:
        return
    samples, fitted = trials.samples[best], trials.shapes[best]
    turns, shifts = poses(mean, samples.truths)
    errors, deviations = (
        np.nan_to_num(samples.point_errors(shapes)) for shapes in (fitted, turns * mean + shifts)
    )
    usual, spreads = (np.apply_along_axis(_median, 0, values) for values in (errors, deviations))
    usual = np.maximum(usual, np.median(usual))
    names = list(map(repr, data.names or range(len(mean))))
    suspects = []
    for row, scale in enumerate(100 / samples.diagonals):
        shapes = scale * fitted[row], scale * samples.truths[row]
        one = _Comparison(
            *shapes, errors[row], deviations[row] / spreads, trials.presences[best[row]]
        )
        if fault := one.fault(usual, names):
            suspects.append((-errors[row].max(), f"{data.label(samples.owners[row])}: {fault}"))
    if suspects:
        counting = "" if data.names else " (landmarks count from 0)"
        warnings.warn(
            f"{len(suspects)} of {len(data)} samples look mislabelled{counting}. They were "
            "trained on; check them, and train again:"
            + "".join(f"\n  {line}" for _, line in sorted(suspects)[:_MOST_NAMED]),
            LabelWarning,
            stacklevel=5,  # the caller of Aligner.train
        )


def _median(values: Floats) -> float:
    """Of those that are not 0."""
    return float(np.median(values[values > 0])) if values.any() else np.inf
