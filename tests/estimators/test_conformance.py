import pytest
from sklearn.utils import estimator_checks as checks

from fs_port import estimators

pytestmark = pytest.mark.filterwarnings("ignore::fs_port.FsPortWarning")

SELECTORS = [
    estimators.UnsupervisedSelector(),
    estimators.MarsSelector(random_state=1),
    estimators.UVarProSelector(random_state=1),
]
ALL = [*SELECTORS, estimators.MarsRegressor(), estimators.MarsClassifier()]


@checks.parametrize_with_checks(ALL)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ALL, ids=repr)
def test_column_names_are_checked_as_scikit_learn_does(estimator):
    checks.check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        checks.check_get_feature_names_out_error,
        checks.check_transformer_get_feature_names_out,
        checks.check_transformer_get_feature_names_out_pandas,
        checks.check_set_output_transform,
        checks.check_set_output_transform_pandas,
    ],
)
def test_output_names_and_containers(selector, check):
    check(type(selector).__name__, selector)
