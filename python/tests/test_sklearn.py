"""The estimators keep scikit-learn's conventions."""

import pickle

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from bpfit import BPClassifier, BPRegressor

REPEATED_ROWS = "weights act on the loss alone; the scaling and the held-out rows count each row once"


def expected_failures(estimator):
    return {f"check_sample_weight_equivalence_on_{kind}_data": REPEATED_ROWS for kind in ("dense", "sparse")}


@parametrize_with_checks(
    [BPRegressor(4, max_iter=20), BPClassifier(4, max_iter=20)], expected_failed_checks=expected_failures
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
@parametrize_with_checks([BPRegressor(), BPClassifier()], expected_failed_checks=expected_failures)
def test_estimator_checks_of_the_automatic_fit(estimator, check):
    check(estimator)


def test_a_weight_is_a_repeated_row_once_scaling_and_validation_are_off(curve):
    X, y = StandardScaler().fit_transform(curve[0]), curve[1]
    counts = np.arange(len(y)) % 4
    model = BPRegressor(4, solver="lbfgs", max_iter=10, scale="none", early_stopping=False)
    repeated = model.fit(X.repeat(counts, axis=0), y.repeat(counts)).predict(X)
    np.testing.assert_allclose(model.fit(X, y, sample_weight=counts).predict(X), repeated, atol=1e-8)


def test_pipelines_searches_and_cross_validation(curve):
    pipeline = make_pipeline(StandardScaler(), BPRegressor(solver="lm", max_iter=40))
    search = GridSearchCV(pipeline, {"bpregressor__hidden_layer_sizes": [(), (6,)]}, cv=3).fit(*curve)
    assert search.best_params_ == {"bpregressor__hidden_layer_sizes": (6,)}
    assert cross_val_score(search.best_estimator_, *curve, cv=3).min() > 0.98


def test_without_hidden_layers_it_is_least_squares_and_alpha_is_a_ridge(curve):
    plain = BPRegressor((), solver="lm", early_stopping=False).fit(*curve)
    reference = LinearRegression().fit(*curve)
    np.testing.assert_allclose(plain.coefs_[0][:, 0], reference.coef_, rtol=1e-5)
    np.testing.assert_allclose(plain.intercepts_[0], reference.intercept_, rtol=1e-5)
    # Centred rows need no bias, which only one of the two would penalise.
    X, y = StandardScaler().fit_transform(curve[0]), curve[1] - curve[1].mean()
    ridge = BPRegressor((), solver="lm", alpha=100, scale="none", early_stopping=False).fit(X, y)
    np.testing.assert_allclose(ridge.coefs_[0][:, 0], Ridge(alpha=100).fit(X, y).coef_, atol=1e-7)


def test_coefs_apply_to_raw_inputs(curve):
    X, y = np.insert(curve[0], 1, 4.0, axis=1), curve[1]
    model = BPRegressor((5, 3), solver="lm", max_iter=10).fit(X, np.c_[y, 100 * y + 7])
    signals = X
    for weights, biases in zip(model.coefs_, model.intercepts_, strict=True):
        sums = signals @ weights + biases
        signals = np.tanh(sums)
    np.testing.assert_allclose(sums, model.predict(X), atol=1e-8)
    assert model.coef_names_ == ["x0", None, "x2", "x3"]
    assert not hasattr(BPRegressor(3, members=2, max_iter=2).fit(X, y), "coefs_")


def test_classes_keep_their_type_and_numpys_order(curve):
    X, y = curve[0], np.where(curve[1] > 0.3, "10", "9")
    model = pickle.loads(pickle.dumps(BPClassifier(4).fit(X, y)))
    assert model.classes_.tolist() == ["10", "9"]
    assert model.score(X, y) > 0.95
    scores = np.tanh(X @ model.coefs_[0] + model.intercepts_[0]) @ model.coefs_[1] + model.intercepts_[1]
    np.testing.assert_allclose(model.predict_proba(X)[:, 0], 1 / (1 + np.exp(scores[:, 1] - scores[:, 0])), atol=1e-9)


def test_warm_start_goes_on_from_where_it_stopped(curve):
    steps = {"solver": "bp", "mode": "batch", "momentum": 0, "learning_rate_init": 0.1, "early_stopping": False}
    whole = BPRegressor(4, max_iter=20, **steps).fit(*curve)
    halves = BPRegressor(4, max_iter=10, warm_start=True, **steps).fit(*curve).fit(*curve)
    np.testing.assert_allclose(halves.predict(curve[0]), whole.predict(curve[0]), atol=1e-12)
    assert (halves.n_iter_, len(halves.loss_curve_)) == (20, 20)


def test_partial_fit_learns_classes_that_come_late(curve):
    X, y = curve[0], np.digitize(curve[1], [0, 0.8])
    model = BPClassifier(16, learning_rate_init=0.01).partial_fit(X[y == 0], y[y == 0], classes=[0, 1, 2])
    for _ in range(60):
        model.partial_fit(X, y)
    assert model.partial_fit(X[:1], y[:1]).score(X, y) > 0.85
    with pytest.raises(ValueError, match="never seen '3'"):
        model.partial_fit(X, y + 1)


def test_a_missed_goal_warns(curve):
    with pytest.warns(ConvergenceWarning, match="goal of 1e-06"):
        BPRegressor(2, goal=1e-6, max_iter=3).fit(*curve)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"solver": "lm", "momentum": 0.5}, "^momentum would do nothing: lm works out its own steps"),
        ({"solver": "newton"}, "'newton' for 'solver'"),
        ({"max_iter": -1}, "max_iter"),
        ({"n_jobs": 0}, "^n_jobs must be from 1"),
        ({"alpha": 1, "weight_decay": 1}, "only one of"),
        ({"categorical": [7]}, "no column 7"),
        ({"solver": "bp", "learning_rate_init": 1e6, "activation": "linear"}, "diverged"),
    ],
)
def test_errors_name_the_parameter(curve, parameters, message):
    with pytest.raises(ValueError, match=message):
        BPRegressor(3, **parameters).fit(*curve)


@pytest.mark.parametrize(
    "chosen", [{"simple": True}, {"hidden_layer_sizes": "auto"}, {"restarts": 2, "solver": "adam"}]
)
def test_a_chosen_network_goes_on_learning(curve, chosen):
    model = BPRegressor(**chosen).fit(*curve)
    before = model.n_iter_
    assert model.partial_fit(*curve).n_iter_ == before + 1
    assert model.set_params(warm_start=True).fit(*curve).n_iter_ > before + 1
