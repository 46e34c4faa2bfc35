"""A study's analysis from Python, and the coverage of its intervals."""

import warnings

import numpy as np
import pandas
import pandas as pd
import pytest
from study_coverage import imputation_coverage, survey_coverage

import oddsmith
from tests.cli.applicants import CODE, applicants
from tests.cli.cohorts import cohort
from tests.cli.studies import matched

pytestmark = [pytest.mark.plain_build, pytest.mark.usefixtures("without_notices")]


def test_effects_and_tables_are_the_commands(command):
    frame = pandas.DataFrame(cohort(300))
    command.fit(cohort(300), "--penalty none --crude --save-table odds.md -o model.json")
    fit = oddsmith.fit(frame, "y", penalty="none", crude=True)
    effects = fit.model.effects(frame, {"age": (40, 60)}, by="site")
    first = oddsmith.describe(frame, "y")
    assert (
        effects.effects
        == command.json(
            "effects data.csv -m model.json --of age=40,60 --by site --save-table effects.md"
        )["effects"]
    )
    assert first.columns == command.json("describe data.csv -t y --save-table first.md")["columns"]
    for name, result in ("odds", fit), ("effects", effects), ("first", first):
        result.save_table(command.folder / "own.md")
        assert command.read("own.md") == command.read(f"{name}.md")
    assert "age: 60 vs 40" in repr(effects)
    assert "median (quartiles)" in first._repr_html_()


def test_a_matched_model_predicts_within_sets():
    frame = pandas.DataFrame(matched(0))
    model = oddsmith.fit(frame, "y", matched="set").model
    sums = pandas.Series(model.predict_proba(frame)[:, 1]).groupby(frame["set"]).sum()
    assert sums.to_numpy() == pytest.approx(1)


@pytest.mark.parametrize("design", ["clicks", "unequal", "clusters"])
def test_design_based_intervals_cover(design):
    """In 200 runs, a true 95% falls under 89% once in 10,000 times."""
    assert min(survey_coverage(design, 200).values()) >= 0.89


def test_multiple_imputation_covers_where_the_mean_does_not():
    assert min(imputation_coverage("multiple:10", 150).values()) >= 0.88
    assert imputation_coverage("impute", 150)["exposed"] < 0.6


def test_a_card_is_fitted_exported_and_monitored(tmp_path):
    frame = pd.DataFrame(applicants())
    with warnings.catch_warnings(action="ignore"):
        model = oddsmith.fit(frame, "y", auto_bin="*", special={"income": [CODE, -1]}, cv=0).model
        result = model.monitor(frame[frame.age < 30], by="owner", max_psi=0.25)
    assert "Low pay" in model.export("pmml", reasons=2, reason_text={"income": "Low pay"})
    assert {"group": None, "column": "age"}.items() <= result.exceeded[1].items()
    assert [period["group"] for period in result.periods] == ["0", "1", "(missing)"]
    assert "shifted far" in str(result) and result.auc > 0.6
    result.report(tmp_path / "monitor.html")


def test_converted_columns_outlive_the_call():
    frame = pd.DataFrame({"x": np.arange(300_000) % 7, "y": np.arange(300_000) % 3 // 2})
    with warnings.catch_warnings(action="ignore"):
        model = oddsmith.fit(frame, "y", cv=0).model
    assert np.array_equal(model.predict_interval(frame)[:, 0], model.predict_proba(frame)[:, 1])
    assert model.monitor(frame).worst_psi < 0.001
