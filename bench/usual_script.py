"""The demo's job as people write it with pandas and scikit-learn, without a report."""

import json
import sys

import pandas as pd
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

x = pd.read_csv(sys.argv[1])
y = x.pop("diagnosis") == "M"
scaler, fit = StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-6)
pipeline = make_pipeline(scaler, fit)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
chances = cross_val_predict(pipeline, x, y, cv=folds, method="predict_proba")[:, 1]
pipeline.fit(x, y)
weights = fit.coef_[0] / scaler.scale_
figures = {
    "fit": [fit.intercept_[0] - weights @ scaler.mean_, *weights],
    "counts": metrics.confusion_matrix(y, chances >= 0.5).tolist(),
    "auc": metrics.roc_auc_score(y, chances),
    "log_loss": metrics.log_loss(y, chances),
}
print(json.dumps(figures))
