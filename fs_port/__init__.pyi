from . import datasets as datasets
from . import estimators as estimators
from . import parity as parity
from . import rng as rng
from .featr.mars import fs_mars as fs_mars
from .featr.result import fs_result as fs_result
from .featr.result import selected as selected
from .featr.result import summary as summary
from .featr.unsupervised import fs_unsupervised as fs_unsupervised
from .models.cv_glmnet import cv_glmnet as cv_glmnet
from .models.earth import earth as earth
from .models.evimp import evimp as evimp
from .rbase.conditions import FsPortWarning as FsPortWarning
from .rbase.factors import factor as factor
from .rng import set_seed as set_seed
from .stability import selection_frequency as selection_frequency
from .varpro.beta import get_beta_entropy as get_beta_entropy
from .varpro.beta_plot import plot_beta as plot_beta
from .varpro.clusterpro import clusterpro as clusterpro
from .varpro.dependence import sdependent as sdependent
from .varpro.importance import get_orgvimp as get_orgvimp
from .varpro.importance import get_topvars as get_topvars
from .varpro.importance import get_vimp as get_vimp
from .varpro.importance import importance as importance
from .varpro.uvarpro import uvarpro as uvarpro

__version__: str
