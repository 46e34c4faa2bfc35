"""Tables and commands that make every kind of page, and ways to read one."""

import re

import numpy as np
from scipy.special import expit

CANCER = "fit examples/wdbc.csv -t diagnosis -p M"
CRESCENTS = "fit examples/crescents.csv -t crescent -p upper"
FIT = "fit data.csv -t y"


def mixed(rows=400, seed=0):
    random = np.random.default_rng(seed)
    age, pay = random.uniform(20, 80, rows).round(1), random.lognormal(3, 1, rows).round(2)
    dose, shift = random.normal(size=(2, rows)).round(3)
    city = random.choice(["Athens", "Oslo", "Rome", ""], rows)
    logit = ((age - 45) / 20) ** 2 - 0.6 * np.log1p(pay) + dose * (city == "Rome") + shift + 0.5
    y = (random.random(rows) < expit(logit)).astype(int)
    dose[random.random(rows) < 0.1] = np.nan
    count = random.integers(0, 4, rows)
    return {
        "age": age,
        "pay": pay,
        "dose": dose,
        "city": city,
        "shift": shift,
        "count": count,
        "y": y,
    }


def write_sparse(oddsmith, name, rows, features):
    random = np.random.default_rng(0)
    lines = []
    for _ in range(rows):
        present = np.sort(random.choice(features, min(features - 1, 20), replace=False)) + 1
        label = int(random.random() < expit(np.cos(present).sum()))
        lines.append(" ".join([str(label), *(f"{k}:{random.integers(1, 4)}" for k in present)]))
    oddsmith.write(name, "\n".join(lines) + "\n")


def prepare(oddsmith):
    oddsmith.write("data.csv", mixed())
    oddsmith.write("one-class.csv", {"p": [0.2, 0.4, 0.9], "y": [1, 1, 1]})
    oddsmith.write("tied.csv", {"p": [0.5] * 4, "y": [1, 0, 1, 0]})
    oddsmith.write("vast.csv", {"p": [-1.7e308, 1e-320, 5, 1.7e308], "y": [0, 1, 0, 1]})
    write_sparse(oddsmith, "two.svm", 60, 2)
    oddsmith.run("define --intercept -1 --coef age=0.02 --coef city=Rome=0.5 -o defined.json")


CURVES = "spread roc precision-recall gains"
MEASURED = f"{CURVES} benefit calibration"
MODEL = "odds-ratios calculator equation"

# For the files of prepare(): each command, and all the parts that its page must have.
KINDS = {
    "cancer": (CANCER, f"{MEASURED} {MODEL}"),
    "map": (f"{CRESCENTS} --spline x:5 --C 1000", f"{MEASURED} {MODEL} effects map"),
    "descent": (f"{FIT} --features pay --solver gd", f"{MEASURED} {MODEL} trace s-curve"),
    "tuned": (
        f"{FIT} --C auto --bin age --log pay --interact age:city --threshold f1",
        f"{MEASURED} {MODEL} effects penalty-path",
    ),
    "levels": (f"{FIT} --features city --holdout 0.3", f"{MEASURED} {MODEL} s-curve"),
    "unmeasured": (f"{FIT} --features city,dose --cv 0 --threshold 1", f"{MODEL} map"),
    "all-zero": (f"{FIT} --penalty l1 --C 1e-6", f"{MEASURED} calculator equation"),
    "trials": (
        "fit examples/clicks.csv -t clicks --trials impressions --features site,position",
        f"{MEASURED} {MODEL} map",
    ),
    "sparse": ("fit two.svm", f"{MEASURED} {MODEL} map"),
    "defined": ("evaluate data.csv -m defined.json", f"{MEASURED} {MODEL} map"),
    "scores": ("evaluate data.csv -t y --score age --threshold youden", CURVES),
    "one-class": ("evaluate one-class.csv -t y --score p", "spread calibration"),
    "tied": ("evaluate tied.csv -t y --score p", f"{CURVES} calibration"),
    "vast": ("evaluate vast.csv -t y --score p", CURVES),
    "counts": ("evaluate --counts 203,9,4,353", ""),
}
PARTS = {part for _, parts in KINDS.values() for part in parts.split()}


def number(text):
    """A figure as the page shows it."""
    if text == "undefined":
        return np.nan
    plain = text.replace(",", "").replace("−", "-").strip("<>")
    return float(plain.removesuffix("%")) / (100 if plain.endswith("%") else 1)


def is_rounded(text, value):
    """Whether `text` is `value`, to as many digits as it shows."""
    if value is None or np.isnan(value):
        return text == "undefined"
    last_digit = number(re.sub(r"0(%?)$", r"1\1", re.sub(r"\d", "0", text.lstrip("-"))))
    return abs(number(text) - value) <= 0.500001 * last_digit


def shown(page, *ids):
    return [page.text_content(f"#{name}") for name in ids]


def corners(page, selector):
    """The points of a path, as shares of the frame from its lower left corner."""
    numbers = re.findall(r"\d+", page.get_attribute(selector, "d"))
    x, y = np.array(numbers, float).reshape(-1, 2).T / 10000
    return x, 1 - y


def axis(page, figure, name, scale=np.asarray):
    """From a share of the frame to a value on the axis "across" or "up", as its ticks tell it."""
    ticks = page.eval_on_selector_all(
        f"{figure} .{name} svg",
        "(ticks, key) => ticks.map((tick) => [tick.getAttribute(key), tick.textContent])",
        "y" if name == "up" else "x",
    )
    places, values = np.array([[number(text) for text in tick] for tick in ticks]).T
    return np.poly1d(np.polyfit(1 - places if name == "up" else places, scale(values), 1))
