"""AdditiveClassifier, and auto=True."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import oddsmith
from tests.cli.shapes import crossed

pytestmark = pytest.mark.plain_build


@parametrize_with_checks([oddsmith.AdditiveClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::oddsmith.Notice")
def test_it_takes_a_raw_frame_and_gives_the_commands_model():
    frame = pd.DataFrame(crossed()).astype({"h": "category"})
    frame.loc[::50, "g"] = None
    result = oddsmith.fit(frame, "y", auto=True, monotone={"d": "up"}, cv=0)
    x, y = frame.drop(columns="y"), frame["y"].map({0: "no", 1: "yes"})
    fitted = pickle.loads(pickle.dumps(oddsmith.AdditiveClassifier(monotone={3: "up"}).fit(x, y)))
    np.testing.assert_allclose(fitted.predict_proba(x), result.model.predict_proba(x), atol=1e-12)
    assert [pair["column"] for pair in fitted.pairs_] == [pair["column"] for pair in result.pairs]
    assert fitted.feature_importances_.tolist() == [c["strength"] for c in result.columns[:-1]]
    assert set(fitted.predict(x)) == {"no", "yes"} and len(fitted.shapes_) == 4
    assert "a pair" in repr(result) and "a pair" in repr(result.model)
    assert cross_val_score(fitted, x, y, cv=2, scoring="roc_auc").min() > 0.8


def test_its_options_reach_the_fit():
    frame = pd.DataFrame(crossed())
    y = frame.pop("y")
    fitted = oddsmith.AdditiveClassifier(pairs=1, categorical=["flag"]).fit(frame, y)
    assert len(fitted.pairs_) == 1 and "flag=1" in fitted.model_.terms
    with pytest.raises(oddsmith.UsageError, match="pairs"):
        oddsmith.AdditiveClassifier(pairs=-1).fit(frame, y)
