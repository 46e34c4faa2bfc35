"""predict, evaluate, explain and calibrate on models of several classes, and their file."""

import json

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_softmax, softmax
from sklearn import metrics

FAMILIES = ["multinomial", "ordinal"]


def sample(seed, rows=300, classes=4, width=3):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, width))
    city = random.choice(["Lima", "Oslo", "Rome"], rows)
    latent = 1.5 * x[:, 0] - x[:, 1] + (city == "Oslo") + random.logistic(size=rows)
    y = np.argsort(np.argsort(latent)) * classes // rows
    x[random.random(rows) < 0.05, 1] = np.nan
    return {f"x{j}": x[:, j] for j in range(width)} | {"city": city, "y": y}


def term_values(term, table, training):
    if term == "(intercept)":
        return np.ones(len(table["y"]))
    if ":" in term:
        left, right = term.split(":")
        return term_values(left, table, training) * term_values(right, table, training)
    column, _, level = term.partition("=")
    if level:
        return (table[column] == level).astype(float)
    return np.nan_to_num(table[column], nan=np.nanmean(training[column]))


def scores_of(fit, table, training):
    z = np.zeros((len(table["y"]), len(fit["classes"]) if fit["family"] == "multinomial" else 1))
    for entry in fit["coefficients"]:
        k = fit["classes"].index(entry["class"]) if "class" in entry else 0
        z[:, k] += entry["estimate"] * term_values(entry["term"], table, training)
    return z


def probabilities_of(fit, z):
    if fit["family"] == "multinomial":
        return softmax(z, axis=1)
    cutpoints = np.array([entry["estimate"] for entry in fit["cutpoints"]])
    return np.diff(expit(cutpoints - z), prepend=0, append=1, axis=1)


def columns(rows, prefix):
    return np.array([[float(v) for k, v in row.items() if k.startswith(prefix)] for row in rows])


def fitted(oddsmith, family, flags=""):
    training = sample(1)
    return training, oddsmith.fit(training, f"--family {family} --cv 0 -o m.json {flags}")


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("classes", "width", "flags"),
    [(2, 2, ""), (4, 3, "--penalty none --interact x0:city"), (11, 300, "--C 0.01")],
)
def test_predict_agrees_with_the_coefficients(oddsmith, family, classes, width, flags):
    training, new = sample(1, 300, classes, width), sample(2, 101, classes, width)
    new["city"][0] = "Kiev"
    fit = oddsmith.fit(training, f"--family {family} --cv 0 -o m.json {flags}")
    oddsmith.write("new.csv", new)
    rows = oddsmith.rows("predict new.csv -m m.json --keep y --logit --notes")
    z = scores_of(fit, new, training)
    expected = probabilities_of(fit, z)
    assert columns(rows, "logit") == pytest.approx(z, abs=1e-11)
    assert columns(rows, "probability") == pytest.approx(expected, abs=1e-12)
    assert [int(row["prediction"]) for row in rows] == list(expected.argmax(axis=1))
    names = [f"probability_{k}" for k in range(classes)]
    assert list(rows[0])[-classes - 2 :] == [*names, "prediction", "notes"]
    assert "city: unseen level 'Kiev'" in rows[0]["notes"]
    assert "Kiev" in oddsmith.refusal("predict new.csv -m m.json --strict", 1)


@pytest.mark.parametrize("family", FAMILIES)
def test_many_rounds_give_each_row_the_same_bits_on_any_threads(oddsmith, family):
    oddsmith.fit(sample(1, 400, 40), f"--family {family} --cv 0 -o m.json")
    header, _, body = oddsmith.read("data.csv").decode().partition("\n")
    oddsmith.write("long.csv", f"{header}\n{body * 18}")
    once = oddsmith.run("predict data.csv -m m.json --threads 1").stdout.splitlines()[1:]
    long = oddsmith.run("predict long.csv -m m.json --threads 3").stdout.splitlines()[1:]
    assert long == once * 18
    short, long = (oddsmith.json(f"evaluate {name}.csv -m m.json") for name in ("data", "long"))
    for key in ("log_loss", "auc", "accuracy"):
        assert long["evaluation"][key] == pytest.approx(short["evaluation"][key], rel=1e-11)


def test_a_long_sparse_model_loads_and_scores(oddsmith):
    random = np.random.default_rng(3)
    rows, classes, width = 100, 50, 120
    values = random.normal(size=(rows, width)).round(3)
    lines = [
        f"{i % classes} " + " ".join(f"{i * width + j + 1}:{v}" for j, v in enumerate(values[i]))
        for i in range(rows)
    ]
    oddsmith.write("rows.svm", "\n".join(lines) + "\n")
    oddsmith.run("fit rows.svm --family multinomial --cv 0 --no-checks --C 0.01 -o m.json")
    estimates = np.array(
        [own["estimate"] for own in json.loads(oddsmith.read("m.json"))["by_class"]]
    )
    assert 2 * estimates.size > 1_000_000
    slopes = estimates[:, 1:].reshape(classes, rows, width)
    expected = estimates[:, 0] + np.einsum("kij,ij->ik", slopes, values)
    scored = oddsmith.rows("predict rows.svm -m m.json --logit")
    assert columns(scored, "logit") == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("family", FAMILIES)
def test_evaluate_and_a_test_file_agree_with_scikit_learn(oddsmith, family):
    training, fit = fitted(oddsmith, family)
    new = sample(2, 200)
    weights = np.random.default_rng(4).integers(0, 4, 200)
    oddsmith.write("new.csv", new)
    oddsmith.write("weighted.csv", new | {"w": weights})
    y, p = new["y"], probabilities_of(fit, scores_of(fit, new, training))
    called = p.argmax(axis=1)
    test = f"fit data.csv -t y --family {family} --test new.csv --save-predictions seen.csv"
    for line, w in [
        ("evaluate new.csv -m m.json --report r.html", None),
        ("evaluate weighted.csv -m m.json --weights w", weights),
        (test, None),
    ]:
        result = oddsmith.json(line)
        got = result["evaluation"]
        assert (result["family"], result["classes"]) == (family, fit["classes"])
        assert got["confusion"] == metrics.confusion_matrix(y, called, sample_weight=w).tolist()
        expected = {
            "log_loss": metrics.log_loss(y, p, sample_weight=w),
            "auc": metrics.roc_auc_score(y, p, multi_class="ovr", sample_weight=w),
            "macro_f1": metrics.f1_score(y, called, average="macro", sample_weight=w),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, called, sample_weight=w),
        }
        assert {key: got[key] for key in expected} == pytest.approx(expected, rel=1e-11)
    assert columns(oddsmith.read_rows("seen.csv"), "probability") == pytest.approx(p, abs=1e-12)


@pytest.mark.parametrize("family", FAMILIES)
def test_scoring_says_what_is_wrong_with_the_rows(oddsmith, family):
    fitted(oddsmith, family)
    new = sample(2, 200)
    oddsmith.write("odd.csv", new | {"x0": 1000 * new["x0"], "x2": np.full(200, np.nan)})
    notices = oddsmith.json("evaluate odd.csv -m m.json")["notices"]
    found = {(notice["code"], notice["column"]) for notice in notices}
    assert {("out-of-range", "x0"), ("new-gaps", "x2")} <= found
    oddsmith.write("more.csv", new | {"y": new["y"] + 1})
    assert "'4'" in oddsmith.refusal("evaluate more.csv -m m.json", 1)
    oddsmith.write("huge.csv", "x0,x1,x2,city\n0,0,0,Rome\n1.7e308,-1.7e308,0,Rome\n")
    assert "line 3" in oddsmith.refusal("predict huge.csv -m m.json", 1)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_case_scores_as_in_a_batch_and_its_parts_add_up(oddsmith, family):
    _, fit = fitted(oddsmith, family, "--spline x0 --interact x2:city --missing flag")
    oddsmith.write("one.csv", "x0,x1,x2,city\n0.7,,-1,Oslo\n")
    (row,) = oddsmith.rows("predict one.csv -m m.json --logit")
    line = "explain -m m.json x0=0.7 x2=-1 city=Oslo"
    case = oddsmith.json(line)
    p = [own["probability"] for own in case["per_class"]]
    assert p == pytest.approx(columns([row], "probability")[0], rel=1e-12)
    assert case["prediction"] == row["prediction"]
    assert f"{row['prediction']}, the likeliest" in oddsmith.run(line).stdout
    for own in [case, *(case["per_class"] if family == "multinomial" else [])]:
        parts = sum(part["logit"] for part in own["contributions"])
        assert own["baseline_logit"] + parts == pytest.approx(own["logit"], abs=1e-12)
    if family == "multinomial":
        second, first = np.argsort(p)[-2:]
        assert case["against"] == str(second)
        assert case["odds"] == pytest.approx(p[first] / p[second], rel=1e-12)
    saved = oddsmith.json("explain -m m.json")
    for key in ("estimate", "odds_ratio", "mean"):
        assert [e[key] for e in saved["coefficients"]] == [e[key] for e in fit["coefficients"]]
    assert saved.get("cutpoints") == fit.get("cutpoints")


@pytest.mark.parametrize("c", [0.002, 1000])
def test_calibrate_finds_the_best_temperature(oddsmith, c):
    training, fit = fitted(oddsmith, "multinomial", f"--C {c}")
    new = sample(2, 200)
    weights = np.random.default_rng(4).integers(0, 4, 200)
    oddsmith.write("new.csv", new | {"w": weights})
    z = scores_of(fit, new, training)
    best = minimize_scalar(
        lambda t: -weights @ log_softmax(z / np.exp(t), axis=1)[np.arange(200), new["y"]]
    )
    result = oddsmith.json("calibrate new.csv -m m.json --weights w -o c.json")
    assert result["temperature"] == pytest.approx(np.exp(best.x), rel=1e-6)
    rows = oddsmith.rows("predict new.csv -m c.json --logit")
    assert columns(rows, "logit") == pytest.approx(z / result["temperature"], abs=1e-11)
    for y, reason in [(z.argmax(axis=1), "every row right"), (z.argmin(axis=1), "go against")]:
        oddsmith.write("new.csv", new | {"y": y})
        assert reason in oddsmith.refusal("calibrate new.csv -m m.json -o c.json", 3)


@pytest.mark.parametrize("family", FAMILIES)
def test_what_needs_two_classes_is_refused_by_name(oddsmith, family):
    fitted(oddsmith, family)
    for command, flags in {
        "predict data.csv": ["--threshold 0.3", "--reasons 2", "--points"],
        "evaluate data.csv": ["--threshold f1", "--positive 1", "--versus 1", "--trials x0"],
        "explain": ["--threshold 0.3", "--solve x0", "--probability 0.2"],
    }.items():
        for flag in flags:
            message = oddsmith.refusal(f"{command} -m m.json {flag}", 2)
            assert f"{flag.split()[0]} is for binomial models, and this one is {family}" in message
    message = oddsmith.refusal("calibrate data.csv -m m.json -o c.json --intercept-only", 2)
    assert ("--intercept-only" if family == "multinomial" else "ordinal") in message


@pytest.mark.parametrize("family", FAMILIES)
def test_a_version_2_model_still_gives_its_scores(oddsmith, family):
    stem = oddsmith.root / "tests" / "fixtures" / f"model-2-{family}"
    kept = "expected_0,expected_1,expected_2"
    rows = oddsmith.rows(f"predict {stem}-scores.csv -m {stem}.json --keep {kept}")
    assert columns(rows, "probability") == pytest.approx(columns(rows, "expected"), rel=1e-12)


@pytest.mark.parametrize(
    ("family", "path", "value", "fault"),
    [
        ("multinomial", ["family"], "poisson", "family must be one of"),
        ("multinomial", ["family"], "binomial", "positive is absent"),
        ("multinomial", ["classes"], ["0"], "classes must be 2 to"),
        ("multinomial", ["classes"], ["0", "1", "1"], "free of repeats"),
        ("multinomial", ["classes"], ["0", "1"], "by_class must be a list of length 2"),
        ("multinomial", ["reference"], 3, "reference must be"),
        ("multinomial", ["by_class", 1], 5, "by_class[1] must be an object"),
        ("multinomial", ["by_class", 2, "estimate"], [1], "by_class.estimate must be"),
        ("multinomial", ["version"], 1, "positive is absent"),
        ("multinomial", ["version"], 3, "install a newer"),
        ("ordinal", ["family"], "multinomial", "reference is absent"),
        ("ordinal", ["cutpoints"], None, "cutpoints must be an object"),
        ("ordinal", ["cutpoints", "estimate"], [2, 1], "rising"),
        ("ordinal", ["cutpoints", "estimate"], [1], "length 2"),
        ("ordinal", ["terms", "estimate", 0], 1, "terms."),
    ],
)
def test_a_damaged_file_is_a_clear_error(oddsmith, family, path, value, fault):
    model = json.loads((oddsmith.root / f"tests/fixtures/model-2-{family}.json").read_text())
    node = model
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    oddsmith.write("m.json", json.dumps(model))
    assert fault in oddsmith.refusal("explain -m m.json", 1)
