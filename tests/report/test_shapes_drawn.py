"""The page of a model with shapes and pairs."""

import shlex

import numpy as np
import pytest
from test_calculator import probability, type_case

from tests.cli.shapes import crossed, curves

pytestmark = pytest.mark.plain_build


def test_curves_share_one_scale_and_have_bands_and_distributions(oddsmith, visit):
    oddsmith.write("data.csv", curves())
    page, _ = visit("fit data.csv -t y --auto --spline step --cv 0")
    figures = page.locator("#effects figure").all()
    assert {f.locator("figcaption b").text_content() for f in figures} == {"wave", "line", "step"}
    assert len({tuple(f.locator(".up text").all_text_contents()) for f in figures}) == 1
    for figure in figures:
        assert figure.locator("path.band").get_attribute("d").count("L") > 2
        assert figure.locator("path.rows").get_attribute("d").count("M") > 30


def test_each_pair_is_a_heat_map_and_is_ranked(oddsmith, visit):
    oddsmith.write("data.csv", crossed())
    page, result = visit("fit data.csv -t y --auto --cv 0")
    pairs = sorted(result["pairs"], key=lambda pair: -pair["strength"])
    assert page.locator("#pairs figcaption").all_text_contents() == [p["column"] for p in pairs]
    assert {p["column"] for p in pairs} < {*page.locator(".ranking tbody th").all_text_contents()}
    levels = next(k for k, pair in enumerate(pairs) if pair["column"] == "g:h")
    for sign, style in ((1, "positive"), (-1, "negative")):
        cells = page.locator("#pairs figure").nth(levels).locator(f"path.{style}").all()
        expected = (sign * np.array(pairs[levels]["logit"]) >= np.log(1.1)).sum()
        assert sum(cell.get_attribute("d").count("M") for cell in cells) == expected > 0


def test_the_calculator_agrees_with_explain(oddsmith, visit):
    oddsmith.write("data.csv", crossed())
    page, _ = visit("fit data.csv -t y --auto --cv 0 -o model.json")
    for values in ("0.3,-1.1,,0.2,east,x,1", "9,-9,0.77,1.5,south,y,0"):
        case = dict(zip([*"abcdgh", "flag"], values.split(","), strict=True))
        type_case(page, case)
        words = shlex.join(f"{name}={value}" for name, value in case.items())
        expected = oddsmith.json(f"explain -m model.json {words}")["probability"]
        assert probability(page) == pytest.approx(expected, rel=1e-12)
