"""The installed command and the estimators make the same models, and read each other's files."""

import io
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest

import bpfit


@pytest.mark.parametrize(
    ("parameters", "flags"),
    [
        ({}, ""),
        (
            {"hidden_layer_sizes": (5, 3), "solver": "adam", "max_iter": 20, "weight_decay": 0.01, "random_state": 7},
            "--hidden 5,3 --method adam --epochs 20 --weight-decay 0.01 --seed 7",
        ),
    ],
)
@pytest.mark.parametrize(
    ("kind", "target", "other"), [("BPRegressor", "wear", "grade"), ("BPClassifier", "grade", "wear")]
)
def test_same_rows_options_and_seed_give_the_same_model(
    command, tmp_path, frame, parameters, flags, kind, target, other
):
    table = frame.drop(columns=other)
    table.to_csv(tmp_path / "rows.csv", index=False)
    X, y = table.drop(columns=target), table[target]
    model = getattr(bpfit, kind)(**parameters).fit(X, y)
    model.save(tmp_path / "python.json")
    command("fit", "rows.csv", "--test", 0, "--out", "command.json", *flags.split())

    printed = command("predict", "command.json", "rows.csv")
    assert command("predict", "python.json", "rows.csv") == printed
    expected = pd.read_csv(io.StringIO(printed), dtype=str)
    for estimator in model, bpfit.load(tmp_path / "command.json"):
        np.testing.assert_array_equal(estimator.predict(table), expected[f"predicted_{target}"].astype(y.dtype))
        if kind == "BPClassifier":
            np.testing.assert_array_equal(
                estimator.predict_proba(table), expected["prob_" + estimator.classes_].map(float)
            )


def test_a_model_of_an_array_reads_files_by_position(command, tmp_path, curve):
    X, y = np.insert(curve[0], 1, 4.0, axis=1), curve[1] > 0.3
    model = bpfit.BPClassifier(3, max_iter=5).fit(X, y, sample_weight=np.arange(len(y)))
    model.save(tmp_path / "model.json")
    np.savetxt(tmp_path / "rows.csv", np.c_[X, y], delimiter=",")
    printed = pd.read_csv(io.StringIO(command("predict", "model.json", "rows.csv")))
    loaded = bpfit.load(tmp_path / "model.json")
    assert loaded.classes_.dtype == bool
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))
    np.testing.assert_array_equal(printed["predicted_y"], model.predict(X))


def test_the_command_passes_its_exit_status_on(command):
    assert command("--version").split() == ["bpfit", bpfit.__version__]
    command("fit", status=2)
    command("fit", "absent.csv", status=1)


def test_file_errors_are_ordinary(tmp_path, curve):
    with pytest.raises(FileNotFoundError):
        bpfit.load(tmp_path / "absent.json")
    (tmp_path / "other.json").write_text("{}")
    with pytest.raises(ValueError, match="not a bpfit model"):
        bpfit.load(tmp_path / "other.json")
    with pytest.raises(FileNotFoundError):
        bpfit.BPRegressor(1, max_iter=1).fit(*curve).save(tmp_path / "absent" / "model.json")


@pytest.mark.parametrize("function", [np.sin, math.sin, "sin(x)"])
def test_approx_meets_its_goal_between_the_points(function):
    x = np.linspace(0, 3, 1001)
    assert np.abs(bpfit.approx(function, (0, 3), goal=1e-3).predict(x[:, None]) - np.sin(x)).max() <= 1e-3


def test_approx_of_two_variables_keeps_their_order():
    model = bpfit.approx(lambda a, b: a - b * b, {"a": (0, 1), "b": (-1, 2)}, goal=0.01)
    assert model.predict(pd.DataFrame({"b": [1.5], "a": [0.25]})) == pytest.approx(-2, abs=0.01)


def test_approx_passes_the_functions_exception_on():
    with pytest.raises(ZeroDivisionError):
        bpfit.approx(lambda x: 1 // 0, (0, 1))


def test_parquet_carries_booleans_in_and_the_mark_out_as_a_number(command, tmp_path):
    X = pd.DataFrame({"on": [True, False] * 10, "x": np.arange(20.0)})
    bpfit.BPRegressor((), solver="lm").fit(X, 2.0 * X["on"] + X["x"]).save(tmp_path / "m.json")
    pl.DataFrame({"on": [True, False], "x": [3.0, 50.0]}).write_parquet(tmp_path / "new.parquet", compression="brotli")
    command("predict", "m.json", "new.parquet", "--out", "out.parquet")
    written = pl.read_parquet(tmp_path / "out.parquet")
    np.testing.assert_allclose(written["predicted_y"], [5, 50], atol=1e-4)
    assert written["outside_training"].to_list() == [0, 1]
