from .mars_models import MarsClassifier as MarsClassifier
from .mars_models import MarsRegressor as MarsRegressor
from .selectors import MarsSelector as MarsSelector
from .selectors import UnsupervisedSelector as UnsupervisedSelector
from .selectors import UVarProSelector as UVarProSelector
