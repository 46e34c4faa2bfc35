"""What a journal asks of the report."""

import xml.etree.ElementTree as ElementTree

import pytest
from test_calculator import probability, type_case

from tests.cli.cohorts import cohort, drifting, graded

pytestmark = pytest.mark.plain_build


def sections(page):
    return page.locator("section").evaluate_all("all => all.map((section) => section.id)")


def test_discrimination_and_calibration_lead_until_a_threshold_is_chosen(oddsmith, visit):
    oddsmith.write("data.csv", cohort())
    page, result = visit("fit data.csv -t y")
    assert "caught" not in page.locator("#verdict").text_content()
    assert page.locator(".tiles dt + dd").all_text_contents()[:2] == [
        f"{result['evaluation']['auc']:.3f}",
        f"{result['evaluation']['calibration_slope']:.2f}",
    ]
    assert sections(page)[:2] == ["calibration", "choice"]
    page, _ = visit("fit data.csv -t y --threshold 0.5")
    assert "caught" in page.locator("#verdict .lead").text_content()
    assert sections(page)[:2] == ["choice", "calibration"]


def test_the_page_has_every_coefficient_test_and_method(oddsmith, visit):
    oddsmith.write("data.csv", cohort())
    page, result = visit(
        "fit data.csv -t y --penalty none --spline age:40,55,70 --bootstrap 20 --repeats 3"
    )
    lines = [
        row.locator("td").all_text_contents()
        for row in page.locator("#coefficients tbody").first.locator("tr").all()
    ]
    assert [line[0] for line in lines] == [term["term"] for term in result["coefficients"]]
    assert float(lines[-1][-1]) == pytest.approx(result["coefficients"][-1]["p_value"], rel=0.05)
    assert page.locator("#joint-tests td:first-child").all_text_contents() == ["age", "site"]
    assert (
        f"{result['bootstrap']['auc']['corrected']:.4f}"
        in page.locator("#bootstrap").text_content()
    )
    methods = page.locator("#methods p").text_content()
    for words in (
        "600 observations",
        "age (40, 55, 70)",
        "maximum likelihood",
        "repeated 3 times",
        "20 bootstrap",
    ):
        assert words in methods


@pytest.mark.parametrize(
    ("table", "flags", "key", "section"),
    [
        (cohort(), "--by site", "groups", "subgroups"),
        (graded(), "--by site --family ordinal --repeats 2", "groups", "subgroups"),
        (drifting(), "--time day", "periods", "periods"),
    ],
)
def test_a_forest_has_a_dot_for_each_subgroup_in_its_order(
    oddsmith, visit, table, flags, key, section
):
    oddsmith.write("data.csv", table)
    page, result = visit(f"fit data.csv -t y {flags}")
    figure = page.locator(f"#{section} [data-figure=auc]")
    assert figure.locator(".up svg text").all_text_contents() == [
        own["group"] for own in result[key]
    ]
    dots = [dot.bounding_box() for dot in figure.locator("circle").all()]
    aucs = [own["evaluation"]["auc"] for own in result[key]]
    assert sorted(dots, key=lambda dot: dot["y"]) == dots
    assert sorted(range(len(dots)), key=lambda k: dots[k]["x"]) == sorted(
        range(len(dots)), key=aucs.__getitem__
    )


def test_a_comparison_overlays_both_curves(oddsmith, visit):
    oddsmith.fit(cohort(), "--features age -o a.json")
    oddsmith.fit(cohort(), "-o b.json")
    page, _ = visit("compare data.csv -m a.json -m b.json")
    assert "b.json ranks the rows better" in page.locator(".lead").text_content()
    assert page.locator("figure").count() == 4
    for figure in page.locator("figure").all():
        first, second = (
            figure.locator(f"path.curve.{own}").get_attribute("d") for own in ("first", "second")
        )
        assert first != second
        assert min(first.count("L"), second.count("L")) > 3


def test_the_calculator_starts_from_values_that_rows_have(oddsmith, visit):
    table = cohort()
    oddsmith.write("data.csv", table)
    page, _ = visit("fit data.csv -t y")
    starts = page.locator("#calculator input").evaluate_all(
        "all => all.map((one) => one.valueAsNumber)"
    )
    assert all(
        start in table[name] for start, name in zip(starts, ("age", "marker", "sex"), strict=True)
    )


def test_the_calculator_knows_a_published_models_functions(oddsmith, visit):
    oddsmith.write("data.csv", cohort())
    oddsmith.run(
        "define --coef 'log(age)=1' --coef '((age-60)/9)^2=-0.2'"
        " --coef 'max(marker,0)=1' -o model.json"
    )
    page, _ = visit("evaluate data.csv -m model.json")
    assert page.locator("#effects figcaption b").all_text_contents() == ["age", "marker"]
    type_case(page, {"age": "44", "marker": "-2"})
    expected = oddsmith.json("explain -m model.json age=44 marker=-2")["probability"]
    assert probability(page) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(("chart", "words"), [("#roc", "Sensitivity"), (".forest", "marker")])
def test_a_chart_is_saved_as_an_svg_that_stands_alone(oddsmith, visit, chart, words):
    oddsmith.write("data.csv", cohort())
    page, _ = visit("fit data.csv -t y")
    with page.expect_download() as download:
        page.locator(f"{chart} button.save").click()
    assert download.value.suggested_filename.endswith(".svg")
    drawing = ElementTree.parse(download.value.path()).getroot()
    assert words in "".join(drawing.itertext())
    assert not [element for element in drawing.iter() if "class" in element.attrib]
    assert any(element.get("stroke", "").startswith("rgb") for element in drawing.iter())
