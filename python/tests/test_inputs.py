"""However the same rows are held, they give the same model."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from bpfit import BPClassifier, BPRegressor


def small(**parameters):
    return BPRegressor(4, solver="lm", max_iter=8, **parameters)


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)


HOLDERS = {
    "fortran": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=1)[:, ::2],
    "backwards": lambda X: X[::-1].copy()[::-1],
    "unaligned": unaligned,
    "list": np.ndarray.tolist,
    "sparse": sparse.csr_matrix,
    "pandas": pd.DataFrame,
    "nullable": lambda X: pd.DataFrame(X).astype("Int64"),
    "polars": pl.DataFrame,
    **{dtype: lambda X, dtype=dtype: X.astype(dtype) for dtype in ("f2", "f4", ">f8", "i1", "u8", "O", "U8")},
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_any_order_or_dtype(hold):
    X = np.random.default_rng(0).integers(0, 100, (1100, 3)).astype(float)
    y = np.sqrt(X @ [1, 2, 3])
    np.testing.assert_array_equal(small().fit(hold(X), y).predict(hold(X)), small().fit(X, y).predict(X))


def test_frames_with_categories_gaps_and_dates(frame):
    X, y = frame.drop(columns=["wear", "grade"]), frame["wear"]
    model = small().fit(X, y)
    expected = model.predict(X)
    assert model.score(X.dropna(), y[X.dropna().index]) > 0.9
    assert model.feature_names_in_.tolist() == list(X)
    polars = pl.from_pandas(X)
    for same in [
        X.astype({"alloy": "category"}),
        X.astype({"alloy": object, "hardened": object, "size": object}),
        X.convert_dtypes(),
        polars,
        polars.with_columns(pl.col("alloy").cast(pl.Categorical), pl.col("made").cast(pl.Date)),
    ]:
        np.testing.assert_array_equal(small().fit(same, y).predict(same), expected)
    np.testing.assert_array_equal(model.predict(frame.iloc[:, ::-1]), expected)


def test_numbers_can_be_categories():
    codes = np.arange(90.0).reshape(-1, 1) % 3
    y = np.array([5.0, -1.0, 2.0])[codes[:, 0].astype(int)]
    np.testing.assert_allclose(BPRegressor((), solver="lm", categorical=[0]).fit(codes, y).predict(codes), y, atol=1e-6)


def test_many_rows_on_threads_give_what_few_rows_give(curve):
    model, many = small(n_jobs=2).fit(*curve), np.tile(curve[0], (700, 1))
    expected = np.tile(model.predict(curve[0]), 700)
    np.testing.assert_array_equal(model.predict(many), expected)
    np.testing.assert_array_equal(model.predict(pd.DataFrame(many)), expected)
    assert model.predict(many[5:6]) == expected[5]


def test_intervals_hold_their_share():
    random = np.random.default_rng(3)
    X = random.uniform(-1, 1, (8000, 1))
    y = X[:, 0] ** 2 + random.normal(0, 0.1, len(X))
    lower, upper = BPRegressor(3, solver="lm").fit(X, y).predict_interval(X, 0.9)
    np.testing.assert_allclose(upper - lower, 2 * 1.645 * 0.1, rtol=0.1)


def test_bad_rows_are_named(frame, curve):
    X = frame[["size", "alloy"]]
    model = BPClassifier(2, max_iter=2).fit(X, frame["grade"])
    with pytest.raises(ValueError, match="row 1, column 'alloy': the model has never seen 'tin'"):
        model.predict(X.assign(alloy="tin"))
    with pytest.raises(ValueError, match="no column 'size'"):
        model.predict(X[["alloy"]])
    with pytest.raises(ValueError, match="row 2, column 'x1': inf"):
        small().fit(*curve).predict(np.array([[0, 0, 0], [0, np.inf, 0]]))


def test_times_keep_their_unit_in_a_frame_without_labels(frame):
    X = frame[["size", "made"]].assign(age=frame["made"] - frame["made"].min())
    model = small().fit(X, frame["wear"])
    days = np.c_[X["size"], (X["made"] - pd.Timestamp(0)).dt.days, X["age"].dt.days]
    for same in X, pl.from_pandas(X), X.iloc[:, ::-1]:
        np.testing.assert_array_equal(model.predict(same), model.predict(days))


def test_columns_of_numbers_are_found_by_name_on_any_number_of_threads():
    X = pd.DataFrame(np.random.default_rng(0).random((30_001, 3)), columns=["a", "b", "c"])
    model = small(n_jobs=1).fit(X[:99], X[:99] @ [1, 2, 3])
    expected = model.predict(X.to_numpy(copy=True))
    for same in X[["c", "a", "b"]], pl.from_pandas(X[["b", "c", "a"]]), X.assign(note="unused"):
        np.testing.assert_array_equal(model.set_params(n_jobs=3).predict(same), expected)


def test_columns_named_by_numbers_are_never_mixed_up(curve):
    X, y = curve
    for names in [900, 902.5, "batch"], [2, 1, 0]:
        named = pd.DataFrame(X, columns=names)
        model = small().fit(named, y)
        np.testing.assert_array_equal(model.predict(named.iloc[:, ::-1]), small().fit(X, y).predict(X))
    with pytest.raises(ValueError, match="numbered out of order"):
        small().fit(pd.DataFrame(X), y).predict(pd.DataFrame(X)[[2, 1, 0]])


def test_booleans_and_numbered_categories_mean_the_same_from_any_source():
    X = pd.DataFrame({"on": [True, False] * 15, "step": [10, 20, 30] * 10})
    y = 2.0 * X["on"] + X["step"]
    spelled = [X.assign(on=X["on"].map({True: true, False: false})) for true, false in [("TRUE", "false"), (1, 0)]]
    forms = [X, *spelled, X.astype({"step": "category"})]
    for learned in forms:
        model = BPRegressor((), solver="lm").fit(learned, y)
        for given in [*forms, X.to_numpy()]:
            np.testing.assert_allclose(model.predict(given), y, atol=1e-5)


def test_gaps_among_classes_are_named(curve):
    with pytest.raises(ValueError, match="y has gaps"):
        BPClassifier(2).fit(curve[0][:4], pd.Series(["a", "b", None, "a"]))
