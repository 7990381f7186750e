"""How an LPSM is trained and fitted. Lengths are in pixels of a level's frame."""

from dataclasses import dataclass, replace
from typing import Self

from shapefit._checks import check_choice, check_range, check_tuple


@dataclass(frozen=True, kw_only=True)
class LevelSettings:
    """One frame, its matching costs, and the programs that are solved on them.

    Attributes
    ----------
    size : the diagonal of the mean shape's box in the frame
    radii : half the side of the trust regions, for each round of successive convexification
    appearance : ``"hog"``, or the subspace of a patch's likelihood: ``"mrc"``, ``"fda"``, ``"pca"``
    cell_sizes : for HOG, the cells of the blocks that describe a point; multiples of 4
    signed : for HOG, tell dark on light from light on dark
    dimensions : of an MRC or PCA subspace
    grid_step : the spacing of the candidates, an even number; ``None`` takes Canny's edges
    landmarks : how many of the most distinctive take part; ``None`` for all
    modes : the most modes of the shape model
    stiffness : the paper's lambda, the cost of a pixel of residual
    prior : the weight of a Gaussian prior on the modes, within their 3-sigma bounds
    no_match : the cost at which a landmark may go without a match; ``None`` forbids that.
        A HOG cost is about -1 for a perfect match and 0 for none.
    """

    size: float = 200.0
    radii: tuple[float, ...] = (6.0,)
    appearance: str = "hog"
    cell_sizes: tuple[int, ...] = (4, 8, 16)
    signed: bool = True
    dimensions: int = 12
    grid_step: int | None = 2
    landmarks: int | None = None
    modes: int = 32
    stiffness: float = 0.05
    prior: float = 0.08
    no_match: float | None = -0.05

    def __post_init__(self) -> None:
        check_range("size", self.size, 16.0, 600.0)
        check_tuple("radii", self.radii, 1, 32)
        for radius in self.radii:
            check_range("a radius", radius, 1.0, min(float(self.radii[0]), 200.0))
        check_choice("appearance", self.appearance, "hog", "mrc", "fda", "pca")
        check_tuple("cell_sizes", self.cell_sizes, 1, 8)
        for size in self.cell_sizes:
            check_range("a cell size", size, 4, 64)
            check_choice("a cell size", size, *range(4, 65, 4))
        check_choice("signed", self.signed, True, False)
        check_range("dimensions", self.dimensions, 1, 64)
        if self.grid_step is not None:
            check_range("grid_step", self.grid_step, 2, 16)
            check_choice("grid_step", self.grid_step, *range(2, 17, 2))
        if self.landmarks is not None:
            check_range("landmarks", self.landmarks, 3, 10_000)
        check_range("modes", self.modes, 0, 500)
        check_range("stiffness", self.stiffness, 1e-6, 1e3)
        check_range("prior", self.prior, 0.0, 1e3)
        if self.no_match is not None:
            check_range("no_match", self.no_match, -1e3, 1e3)
        can_match = self.no_match is None or self.no_match > 0
        if self.appearance != "hog" and not (self.grid_step is None and can_match):
            raise ValueError(
                f"appearance is {self.appearance!r}, which needs grid_step=None and a no_match "
                "that is None or positive; start from LPSMSettings.paper()"
            )


_COARSE_TO_FINE = (
    LevelSettings(
        size=100.0, radii=(11.0,), cell_sizes=(4, 8, 12), signed=False, landmarks=24, modes=10
    ),
    LevelSettings(size=160.0, radii=(6.0,), cell_sizes=(4, 8, 16), landmarks=32, modes=12),
    LevelSettings(size=240.0, radii=(6.0,)),
)


@dataclass(frozen=True, kw_only=True)
class LPSMSettings:
    """Everything that `LPSM.train` can be told. The defaults are meant for any object.

    Attributes
    ----------
    first_pass : find the pose by sweeping the most distinctive landmarks at low resolution.
        Otherwise the first trust regions are the whole image.
    levels : from coarse to fine. Each resamples the image round the result of the one before.
    residuals : the L1 residuals are on the ``"edges"`` of the mean's Delaunay mesh, or on
        ``"points"`` with a free translation
    rotation : how the circle of rotations is made linear. ``"refined"`` solves two segments that
        shrink round the estimate; ``"diamond"`` two quadrants of |u| + |v| = s that never do;
        ``"joined"`` the two refined segments as one convex program.
    rotated_modes : span the modes U and their quarter turns RU, not U alone
    hull_subspaces : the most 3-D subspaces in which a convex hull bounds the modes
    output : a fit's points are the regularised ``"shape"`` S, the ``"matches"`` XT, or the matches
        ``"projected"`` on the shape model
    size_margin : the factor by which the search reaches beyond the training objects' sizes
    frames : the fewest jittered frames from which HOG costs are learned
    """

    first_pass: bool = True
    levels: tuple[LevelSettings, ...] = _COARSE_TO_FINE
    residuals: str = "points"
    rotation: str = "joined"
    rotated_modes: bool = False
    hull_subspaces: int = 0
    output: str = "shape"
    size_margin: float = 1.3
    frames: int = 800

    def __post_init__(self) -> None:
        check_choice("first_pass", self.first_pass, True, False)
        check_tuple("levels", self.levels, 1, 8)
        for level in self.levels:
            if not isinstance(level, LevelSettings):
                raise TypeError(f"each of levels must be a LevelSettings, not {level!r}")
        check_choice("the last level's landmarks", self.levels[-1].landmarks, None)
        check_choice("residuals", self.residuals, "edges", "points")
        check_choice("rotation", self.rotation, "refined", "diamond", "joined")
        check_choice("rotated_modes", self.rotated_modes, True, False)
        check_range("hull_subspaces", self.hull_subspaces, 0, 100)
        check_choice("output", self.output, "shape", "matches", "projected")
        check_range("size_margin", self.size_margin, 1.0, 10.0)
        check_range("frames", self.frames, 1, 20_000)

    @classmethod
    def paper(cls, variant: str = "lpsm") -> Self:
        """The settings of Tu et al. (2011): ``"lpsm"``, ``"lpsm-"``, ``"lpgm"`` or ``"lpgm+"``."""
        check_choice("variant", variant, "lpsm", "lpsm-", "lpgm", "lpgm+")
        level = LevelSettings(
            radii=(72.0, 44.0, 24.0, 12.0, 6.0),
            appearance="mrc",
            grid_step=None,
            modes=0 if variant.startswith("lpgm") else 20,
            stiffness=0.2,
            prior=0.0,
            no_match=None,
        )
        settings = cls(
            first_pass=False,
            levels=(level,),
            residuals="edges",
            rotation="diamond" if variant == "lpsm-" else "refined",
            hull_subspaces=6,
            size_margin=1.0,
        )
        return replace(
            settings, output={"lpgm": "matches", "lpgm+": "projected"}.get(variant, "shape")
        )
