"""oddsmith.metrics against sklearn.metrics, and oddsmith.evaluate."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn.metrics
from numpy.testing import assert_allclose
from problems import MARKS, QUIET
from scipy.special import expit

import oddsmith
from oddsmith import metrics

pytestmark = MARKS

OF_SCORES = [
    ("roc_auc_score", {}),
    ("roc_auc_score", {"max_fpr": 0.13}),
    ("average_precision_score", {}),
    ("average_precision_score", {"pos_label": 0}),
    ("roc_curve", {}),
    ("roc_curve", {"drop_intermediate": False, "pos_label": 0}),
    ("precision_recall_curve", {}),
    ("precision_recall_curve", {"drop_intermediate": True}),
    ("log_loss", {}),
    ("log_loss", {"normalize": False}),
    ("brier_score_loss", {}),
    ("brier_score_loss", {"pos_label": 0}),
]
OF_VERDICTS = [
    ("accuracy_score", {}),
    ("accuracy_score", {"normalize": False}),
    ("balanced_accuracy_score", {}),
    ("balanced_accuracy_score", {"adjusted": True}),
    ("precision_score", {}),
    ("precision_score", {"zero_division": 1.0}),
    ("recall_score", {"pos_label": 0}),
    ("f1_score", {}),
    ("matthews_corrcoef", {}),
    ("confusion_matrix", {}),
    ("confusion_matrix", {"labels": [1, 0], "normalize": "true"}),
    ("confusion_matrix", {"labels": [0, 1], "normalize": "pred"}),
]


def scored(seed, rows=200):
    """Odd seeds have weights, some 0; seeds from 2 have ties, and probabilities of 0 and 1."""
    random = np.random.default_rng(seed)
    p = expit(2 * random.normal(size=rows))
    y = (random.random(rows) < 0.1 + 0.8 * p).astype(int)
    return y, p.round(1) if seed >= 2 else p, random.integers(0, 5, rows) / 4 if seed % 2 else None


def check(name, *arguments, **keywords):
    ours = getattr(metrics, name)(*arguments, **keywords)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected = getattr(sklearn.metrics, name)(*arguments, **keywords)
    for pair in zip(ours, expected, strict=True) if "curve" in name else [(ours, expected)]:
        assert_allclose(*pair, rtol=1e-12, atol=1e-15, strict=True)


def test_every_function_is_compared_and_can_be_pickled():
    assert {name for name, _ in OF_SCORES + OF_VERDICTS} == set(metrics.__all__)
    for name in metrics.__all__:
        assert pickle.loads(pickle.dumps(getattr(metrics, name))).__name__ == name


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("name", "keywords"), OF_SCORES + OF_VERDICTS, ids=str)
def test_a_figure_is_scikit_learns(seed, name, keywords):
    y, p, weights = scored(seed)
    given = p if (name, keywords) in OF_SCORES else p > 0.6
    check(name, y, given, sample_weight=weights, **keywords)


@QUIET
@pytest.mark.parametrize("only", [0, 1])
@pytest.mark.parametrize(("name", "keywords"), OF_SCORES + OF_VERDICTS, ids=str)
def test_one_class_alone_gives_scikit_learns_figure(only, name, keywords):
    if name == "log_loss":
        keywords = keywords | {"labels": [0, 1]}
    if (name, keywords) in OF_VERDICTS:
        check(name, [0, 1, 1], [only] * 3, **keywords)
        if "adjusted" not in keywords:
            check(name, [only] * 3, [only] * 3, **keywords)
    else:
        check(name, [only] * 3, [0.2, 0.6, 0.4], **keywords)


def test_labels_of_text_and_scores_of_any_kind():
    y, p, _ = scored(0)
    labels, verdicts = pd.Series(np.where(y, "spam", "ham")), np.where(p > 0.5, "spam", "ham")
    for scores in p.astype(np.float32), 40 * p - 9, (p * 9).astype(int), p[::-1], p > 0.5, [*p]:
        check("roc_auc_score", labels, scores)
        check("average_precision_score", labels, scores, pos_label="ham")
    for outcomes in y * 1.0, y + 1.0, 2.0 * y - 1:
        check("roc_auc_score", outcomes, p)
    check("log_loss", labels, np.c_[1 - p, p])
    check("f1_score", labels, verdicts, pos_label="spam")
    check("confusion_matrix", labels, verdicts, labels=["spam", "eggs", "ham"])


AVERAGES = ("micro", "macro", "weighted", None)
OF_CLASS_SCORES = [
    *(("roc_auc_score", {"multi_class": "ovr", "average": average}) for average in AVERAGES),
    *(("roc_auc_score", {"multi_class": "ovo", "average": average}) for average in AVERAGES[1:3]),
    *(("average_precision_score", {"average": average}) for average in AVERAGES),
    ("log_loss", {}),
    ("log_loss", {"normalize": False}),
    ("brier_score_loss", {}),
    ("brier_score_loss", {"scale_by_half": True}),
]
OF_CLASS_VERDICTS = [
    *(
        (f"{name}_score", {"average": average} | more)
        for name in ("precision", "recall", "f1")
        for average in AVERAGES
        for more in ({}, {"labels": ["d", "z", "a"], "zero_division": np.nan})
    ),
    ("accuracy_score", {}),
    ("balanced_accuracy_score", {"adjusted": True}),
    ("matthews_corrcoef", {}),
    ("confusion_matrix", {}),
    ("confusion_matrix", {"labels": ["d", "z", "a"], "normalize": "all"}),
]


@pytest.mark.parametrize(("name", "keywords"), OF_CLASS_SCORES + OF_CLASS_VERDICTS, ids=str)
def test_a_figure_of_many_classes_is_scikit_learns(name, keywords):
    random, classes = np.random.default_rng(0), np.array([*"abcd"])
    p = random.dirichlet([1, 2, 1, 3], 200)
    y = classes[random.multinomial(1, p).argmax(axis=1)]
    given = p if (name, keywords) in OF_CLASS_SCORES else classes[p.argmax(axis=1)]
    check(name, y, given, **keywords)
    if keywords.get("multi_class") != "ovo":
        check(name, y, given, sample_weight=random.integers(0, 5, 200) / 4, **keywords)


@pytest.mark.parametrize(
    "classes",
    [
        np.array([0, 1, 2, 3]),
        np.array([-128, -3, 5, 127], np.int8),
        np.array([2, 3, 200, 255], np.uint8),
        np.array([-7, 0, 10**6, 2**62]),
        np.array([-2, 0, 1, 9], np.float32),
        np.array(["a", "b", "bb", "c"]),
        np.array(["a", "b", "bb", "c"], object),
    ],
    ids=lambda classes: str(classes.dtype),
)
def test_many_classes_of_any_type(classes):
    true, called = classes[np.random.default_rng(2).integers(0, 4, (2, 300))]
    check("accuracy_score", true, called)
    check("confusion_matrix", true, called)
    check("confusion_matrix", true, called, labels=classes[::-1])


def test_labels_name_the_classes_that_no_row_has():
    p = np.random.default_rng(1).dirichlet([1, 1, 1], 4)
    for name in "log_loss", "brier_score_loss":
        check(name, [7, 3, 7, 7], p, labels=[3, 5, 7])


def test_an_undefined_figure_warns():
    with pytest.warns(oddsmith.Notice, match="only one class"):
        assert np.isnan(metrics.roc_auc_score([1, 1], [0.2, 0.3]))
    with pytest.warns(oddsmith.Notice, match="precision is 0 / 0"):
        assert metrics.precision_score([0, 1], [0, 0]) == 0


@pytest.mark.parametrize(
    ("name", "y", "given", "message"),
    [
        ("roc_auc_score", [0, 1, 2], [1, 2, 3], "3 classes"),
        ("roc_auc_score", [0, 1], [1, 2, 3], "y_score has 3 values"),
        ("roc_auc_score", [0, 1], [1, np.nan], "row 2.*missing"),
        ("roc_auc_score", [0, 1], np.eye(2), "one value for each row"),
        ("roc_auc_score", [], [], "empty"),
        ("roc_auc_score", [0, 1, 2], np.eye(3), "multi_class"),
        ("log_loss", [0, 1, 1], np.eye(3), "labels"),
        ("f1_score", [0, 1, 2], [0, 1, 2], "average"),
        ("roc_curve", ["a", "b"], [1, 2], "pos_label"),
        ("log_loss", [0, 1], [0.5, 1.5], "from 0 to 1"),
        ("log_loss", [1, 1], [0.5, 0.5], "labels"),
        ("f1_score", [0, 1], [0.2, 0.7], "continuous"),
        ("accuracy_score", [0, 1], ["0", "1"], "mixes text and numbers"),
        ("accuracy_score", [0, 1, 2], [0, 1.5, 2], "continuous"),
        ("accuracy_score", [0, 1, 2], [0, np.nan, 2], "NaN"),
        ("accuracy_score", [0, 1, np.inf], [0, 1, 2], "infinity"),
        ("accuracy_score", ["a", "b", "c"], ["a", None, "c"], "missing label"),
        ("accuracy_score", np.array([], int), np.array([], int), "empty"),
        ("log_loss", [0, 1], [0.5], "y_proba has 1 values"),
        ("brier_score_loss", [0, 1], [0.5], "y_proba has 1 values"),
    ],
)
def test_bad_input_is_refused(name, y, given, message):
    with pytest.raises(ValueError, match=message):
        getattr(metrics, name)(y, given)


@QUIET
def test_evaluate_gives_the_commands_figures(command):
    y, p, weights = scored(3)
    labels = np.where(y, "M", "B")
    command.write("scores.csv", {"y": labels, "p": p.tolist(), "w": weights.tolist()})
    flags = "-t y -p M --score p --weights w --threshold f1 --bins 4"
    result = oddsmith.evaluate(
        labels, p, positive="M", sample_weight=weights, threshold="f1", bins=4
    )
    assert (
        result.to_dict()["evaluation"] == command.json(f"evaluate scores.csv {flags}")["evaluation"]
    )
    assert result.auc == result["auc"] == metrics.roc_auc_score(y, p, sample_weight=weights)
    assert oddsmith.evaluate(y == 1, p).auc == oddsmith.evaluate(y.tolist(), p).auc
    with pytest.raises(oddsmith.UsageError, match="positive"):
        oddsmith.evaluate(labels, p)
