"""A program that uses the Python package as this release documents it."""

import numpy as np

import oddsmith

data = "examples/patients.csv"
result = oddsmith.fit(data, "event", features=["age", "sex"], spline={"age": 3}, lambda_=2, cv=3)
assert result.converged and result.evaluation["auc"] == result.to_dict()["evaluation"]["auc"]
result.model.save("model.json")
model = oddsmith.load("model.json")
assert model.columns == ["age", "sex"] and model.target == "event" and model.threshold == 0.5
assert len(model.terms) == len(model.estimates) and len(model.classes) == 2
assert "age" in str(model.summary()) and "SELECT" in model.export("sql", dialect="postgres")

probabilities = model.predict_proba(data)[:, 1]
assert np.allclose(probabilities, 1 / (1 + np.exp(-model.decision_function(data))))
assert len(model.predict(data, threshold=0.2)) == model.evaluate(data).evaluation["rows"]
model.predict_csv(data, "scored.csv", keep="event")
assert oddsmith.evaluate([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.9]).evaluation["auc"] == 0.75
assert model.calibrate(data).model.columns == model.columns
assert oddsmith.define({"x": 2}, -4).explain({"x": 2}).probability == 0.5

x, y = np.array([[1.0], [2], [3], [4], [5], [6]]), np.array([0, 0, 1, 0, 1, 1])
estimator = oddsmith.LogisticRegression(C=10).fit(x, y)
assert estimator.coef_.shape == (1, 1) and estimator.intercept_.shape == estimator.n_iter_.shape
assert list(estimator.classes_) == [0, 1] and estimator.n_features_in_ == 1
assert np.isclose(oddsmith.metrics.roc_auc_score(y, estimator.predict_proba(x)[:, 1]), 8 / 9)

try:
    oddsmith.fit(data, "absent")
except oddsmith.UsageError as error:
    assert isinstance(error, ValueError)
else:
    raise AssertionError("an absent target was accepted")
