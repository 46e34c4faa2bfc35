"""Published models in define, and the equation that explain prints."""

import json
import re
import shlex

import numpy as np
import pytest

from tests.cli.cohorts import cohort, column
from tests.cli.shapes import logits

X = np.array([0.5, 3.0, 47.0, 60.0, 110.5])
FORMULAS = {
    "log(x)": np.log(X),
    "ln(x / 10)": np.log(X / 10),
    "log10(x)": np.log10(X),
    "log2(x+1)": np.log2(X + 1),
    "log1p((x/2))": np.log1p(X / 2),
    "sqrt(x)": np.sqrt(X),
    "x^2": X**2,
    "I(x^3)": X**3,
    "(x/10)^-2-0.053": (X / 10) ** -2 - 0.053,
    "x^(-0.5)": X**-0.5,
    "(x-60)": X - 60,
    "(x - 60)/5": (X - 60) / 5,
    "((x-60)/5)^2": ((X - 60) / 5) ** 2,
    "(100-x)": 100 - X,
    "(2/x)": 2 / X,
    "(x*1e-2)": X / 100,
    "log(x)^2": np.log(X) ** 2,
    "pmax(x-47,0)^3": np.maximum(X - 47, 0) ** 3,
    "(min(x,110)-110)/20": (np.minimum(X, 110) - 110) / 20,
    "(x/10)^3:log(x/10)": (X / 10) ** 3 * np.log(X / 10),
}


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_function_of_a_column_scores_as_written_and_its_name_reads_back(oddsmith, formula):
    name = oddsmith.json(f"define --coef '{formula}=0.25' -o model.json")["coefficients"][-1][
        "term"
    ]
    assert logits(oddsmith, {"x": X}) == pytest.approx(0.25 * FORMULAS[formula], rel=1e-13)
    oddsmith.run(f"define --coef '{name}=0.25' -o again.json")
    assert oddsmith.read("again.json") == oddsmith.read("model.json")
    assert json.loads(oddsmith.read("model.json"))["version"] == 2


@pytest.mark.parametrize(
    ("typed", "name"),
    [(name, name) for name in ("IL-6", "mg/100", "weight (kg)", "(x)", "f(x)", "2*3", "5'")]
    + [
        ("log1p(mg/100)", "mg/100"),
        (r"log\(x\)", "log(x)"),
        (r"m\^2", "m^2"),
        (r"log(IL\-6)", "IL-6"),
        ("log(mass (kg))", "mass (kg)"),
    ],
)
def test_a_name_stays_a_name(oddsmith, typed, name):
    oddsmith.run(shlex.join(["define", "--coef", f"{typed}=1", "-o", "model.json"]))
    assert json.loads(oddsmith.read("model.json"))["columns"]["name"] == [name]


def test_a_number_outside_a_functions_domain_is_named(oddsmith):
    oddsmith.run("define --coef 'log(x)=1' --coef x^2=0.01 -o model.json")
    oddsmith.write("rows.csv", {"x": [2, 0]})
    assert "line 3, column x" in oddsmith.refusal("predict rows.csv -m model.json", 1)
    x = oddsmith.json("explain -m model.json --solve x --probability 0.9")["solved"]["value"]
    assert np.log(x) + 0.01 * x * x == pytest.approx(np.log(9))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ('--coef x=1 --coef "x\'=1"', "--knots"),
        ("--coef \"x''=1\" --knots x=1,2,3", "needs 4 --knots"),
        ("--coef x=1 --knots x=1,3,2", "rising"),
        ("--coef x=1 --knots x=1,2", "3 or more"),
        ("--coef x=1 --knots z=1,2,3", "no --coef"),
        ("--coef g=a=1 --fill g=2", "as a number"),
        ("--coef 'log(x)=1' --coef 'x=(missing)=1'", "--fill"),
        ("--coef '(x+1+1+1+1+1+1+1+1+1)=1'", "8 operations"),
    ],
)
def test_what_cannot_be_defined_is_refused(oddsmith, flags, words):
    assert words in oddsmith.refusal(f"define {flags}", 2)


def typed_back(text):
    """The flags that a reader makes of the equation."""
    equation = text[text.index("Equation") :]
    summands = " ".join(equation[: equation.index("  P(")].split()).removeprefix("Equation z = ")
    intercept, *rest = re.split(r" ([+-]) (?=[\d.e+-]+ \* )", summands)
    words = ["--intercept", intercept]
    for sign, summand in zip(rest[::2], rest[1::2], strict=True):
        weight, term = summand.split(" * ")
        words += ["--coef", f"{term}={sign}{weight}"]
    return shlex.join(
        [*words, *(w for pair in re.findall(r"(--knots|--fill) (\S+)", equation) for w in pair)]
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--penalty none --spline age:5 --interact age:site",
        "--spline marker --missing flag --offset sex --log age",
        "--bin marker --missing flag --interact site:sex",
        "--interact marker:site",
        "--penalty l1 --C 0.001 --spline age",
    ],
)
def test_the_equation_can_be_typed_back_in(oddsmith, flags):
    table = cohort() | {"year": 1e6 + np.arange(600) % 7}
    table["marker"][::9] = np.nan
    oddsmith.fit(table, f"{flags} --cv 0 -o model.json")
    oddsmith.run(f"define {typed_back(oddsmith.run('explain -m model.json').stdout)} -o typed.json")
    assert logits(oddsmith, table, "typed.json") == pytest.approx(logits(oddsmith, table), abs=1e-5)


def test_a_far_origin_costs_an_interval_no_digits(oddsmith):
    table, bounds = cohort(), []
    for origin in 0, 1e10:
        oddsmith.fit(
            table | {"age": table["age"].round() + origin}, "--penalty none --cv 0 -o model.json"
        )
        bounds.append(
            column(oddsmith.rows("predict data.csv -m model.json --interval"), "probability_low")
        )
    assert bounds[1] == pytest.approx(bounds[0], rel=1e-5)


@pytest.mark.parametrize(
    ("making", "words"),
    [
        ("define --coef age=1", "defined"),
        ("fit data.csv -t y --C auto", "no standard errors"),
        ("fit data.csv -t y --categorical marker", "over 500 terms"),
        ("calibrate data.csv -m fitted.json", "calibrated"),
        ("fit data.csv -t site --family multinomial", "binomial"),
    ],
)
def test_a_model_without_a_covariance_says_why(oddsmith, making, words):
    oddsmith.fit(cohort(), "-o fitted.json")
    oddsmith.run(f"{making} -o model.json")
    assert words in oddsmith.refusal("predict data.csv -m model.json --interval", 2)


def test_an_unknown_formula_is_pointed_out_as_a_name(oddsmith):
    text = oddsmith.run("define --coef 'exp(age)=1' --coef 'log(pay)=2'").stdout
    assert re.findall(r"a column named '(.*?)'", text) == ["exp(age)"]
