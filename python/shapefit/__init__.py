"""Learn an object's landmarks from a few dozen pictures, and fit them in real time on a CPU.

Points are ``(x, y)``, 0-based, with the centre of the top-left pixel at ``(0, 0)``.
"""

from shapefit import baselines, plots
from shapefit.aligner.model import Aligner
from shapefit.aligner.settings import AlignerSettings
from shapefit.aligner.tracker import Tracker
from shapefit.bdm.model import BDM
from shapefit.bdm.settings import BDMSettings, StageSettings
from shapefit.data.dataset import Dataset, LabelWarning
from shapefit.data.images import read_image
from shapefit.data.labelled import read_dataset
from shapefit.data.synthetic import walking_figures
from shapefit.data.writing import write_dataset
from shapefit.evaluation.report import Report, evaluate
from shapefit.hog import IntegralHistogram
from shapefit.loading import load, pretrained
from shapefit.lpsm.model import LPSM
from shapefit.lpsm.settings import LevelSettings, LPSMSettings
from shapefit.results import Fit, Fits, Matching, NotFound
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import procrustes
from shapefit.shape.warp import PiecewiseAffineWarp

__version__ = "0.1.0.dev0"

__all__ = [
    "BDM",
    "LPSM",
    "Aligner",
    "AlignerSettings",
    "BDMSettings",
    "Dataset",
    "Fit",
    "Fits",
    "IntegralHistogram",
    "LPSMSettings",
    "LabelWarning",
    "LevelSettings",
    "Matching",
    "NotFound",
    "PiecewiseAffineWarp",
    "Report",
    "ShapeModel",
    "StageSettings",
    "Tracker",
    "baselines",
    "evaluate",
    "load",
    "plots",
    "pretrained",
    "procrustes",
    "read_dataset",
    "read_image",
    "walking_figures",
    "write_dataset",
]
