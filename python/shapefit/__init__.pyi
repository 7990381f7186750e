from . import baselines, plots
from .aligner.model import Aligner
from .aligner.settings import AlignerSettings
from .aligner.tracker import Tracker
from .bdm.model import BDM
from .bdm.settings import BDMSettings, StageSettings
from .data.dataset import Dataset, LabelWarning
from .data.images import read_image, write_image
from .data.labelled import read_dataset
from .data.synthetic import walking_figures
from .data.writing import write_dataset
from .evaluation.report import Report, evaluate
from .hog import IntegralHistogram, hog_blocks
from .loading import load, pretrained
from .lpsm.model import LPSM
from .lpsm.settings import LevelSettings, LPSMSettings
from .model import Model
from .results import Fit, Fits, Matching, NotFound
from .shape.model import ShapeModel
from .shape.procrustes import procrustes
from .shape.warp import PiecewiseAffineWarp

__version__: str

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
    "Model",
    "NotFound",
    "PiecewiseAffineWarp",
    "Report",
    "ShapeModel",
    "StageSettings",
    "Tracker",
    "baselines",
    "evaluate",
    "hog_blocks",
    "load",
    "plots",
    "pretrained",
    "procrustes",
    "read_dataset",
    "read_image",
    "walking_figures",
    "write_dataset",
    "write_image",
]
