"""The page of a multinomial or an ordinal model, read back against its JSON."""

import numpy as np
import pytest
from pages import FIT, axis, corners, is_rounded, number

pytestmark = pytest.mark.plain_build

MULTINOMIAL = f"{FIT} --family multinomial"
ORDINAL = f"{FIT} --family ordinal"
PHONE = {"width": 360, "height": 700}


def clusters(names, rows=600, columns=4):
    random = np.random.default_rng(0)
    y = np.arange(rows) % len(names)
    x = random.normal(size=(len(names), columns))[y] + random.normal(size=(rows, columns))
    return {f"x{j}": x[:, j].round(3) for j in range(columns)} | {"y": np.array(names)[y]}


def cells(page, rows):
    read = "(rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent))"
    return page.eval_on_selector_all(rows, read)


def test_the_matrix_and_each_class_are_the_results(oddsmith, visit):
    oddsmith.write("data.csv", clusters(["a", "b", "c"]))
    page, result = visit(MULTINOMIAL)
    evaluation = result["evaluation"]
    head, *body = cells(page, ".matrix tr")
    assert head[1:] == [row[0] for row in body] == result["classes"]
    assert [[number(cell) for cell in row[1:]] for row in body] == evaluation["confusion"]
    assert "threshold" not in page.inner_text("main").lower()

    lines = cells(page, "#each-class summary")
    for k, own in enumerate(evaluation["per_class"]):
        figures = [own[key] for key in ("rows", "recall", "precision", "f1", "auc")]
        assert all(is_rounded(*pair) for pair in zip(lines[k][1:], figures, strict=True))
        part = f"#each-class details:nth-of-type({k + 1})"
        x, y = corners(page, f"{part} .roc .curve")
        assert np.sum(np.diff(x) * (y[1:] + y[:-1]) / 2) == pytest.approx(own["auc"], abs=0.015)
        bins = result["charts"]["class_curves"][k]["calibration"]
        x, y = corners(page, f"{part} .calibration .curve")
        observed = axis(page, f"{part} .calibration", "up")(y[-1])
        assert observed == pytest.approx(bins[-1]["observed_rate"], abs=0.002)


@pytest.mark.parametrize("flags", ["", "--penalty none", "--reference y=c --penalty l1 --cv 0"])
def test_odds_ratios_are_against_the_reference_class(oddsmith, visit, flags):
    oddsmith.write("data.csv", clusters(["a", "b", "c"]))
    page, result = visit(f"{MULTINOMIAL} {flags}")
    terms = {(term["class"], term["term"]): term for term in result["coefficients"]}
    others = [name for name in result["classes"] if name != result["reference_class"]]
    assert page.locator("#by-class summary b").all_text_contents() == others
    for k, name in enumerate(others):
        rows = cells(page, f"#by-class details:nth-of-type({k + 1}) tbody tr")
        ratios = [terms[name, row[0].split()[0]]["odds_ratio_per_deviation"] for row in rows]
        assert len(rows) >= 3
        assert all(is_rounded(row[2].split()[0], r) for row, r in zip(rows, ratios, strict=True))
        assert ratios == sorted(ratios, key=lambda ratio: -abs(np.log(ratio)))


def test_an_ordinal_page_has_cutpoints_and_tests(oddsmith, visit):
    oddsmith.write("data.csv", clusters([1, 2, 3, 4]))
    page, result = visit(f"{ORDINAL} --penalty none --spline x0")
    for rows, entries, name, figure in [
        ("#cutpoints tr + tr", result["cutpoints"], "term", "estimate"),
        ("#proportional-odds tr + tr", result["proportional_odds"], "column", "statistic"),
    ]:
        assert len(entries) >= 3
        for row, entry in zip(cells(page, rows), entries, strict=True):
            assert row[0] == entry[name]
            assert is_rounded(row[1], entry[figure])
    assert "odds of a higher y" in page.inner_text("#odds-ratios")
    assert "odds of a higher y" in page.inner_text("#effects")


def test_77_classes_are_all_named_without_scrolling(oddsmith, visit):
    oddsmith.write("data.csv", clusters([f"intent_{k}" for k in range(77)], 1540, 8))
    page, result = visit(f"{MULTINOMIAL} --cv 2")
    assert len(oddsmith.read("report.html")) < 1_000_000
    assert page.eval_on_selector(".scrolls", "(box) => box.scrollWidth <= box.clientWidth + 1")
    whole = """(names) => names.filter((name) => name.scrollWidth <= name.clientWidth + 2)
                              .map((name) => name.textContent)"""
    assert page.eval_on_selector_all(".matrix th bdi", whole) == 2 * result["classes"]
    confusion = np.array(result["evaluation"]["confusion"])
    assert page.locator(".matrix td[title]").count() == np.count_nonzero(confusion)
    mistakes = np.sort(confusion[~np.eye(77, dtype=bool)])[::-1]
    assert [number(row[1]) for row in cells(page, "#confusions tr + tr")] == list(mistakes[:10])


def test_beyond_100_classes_the_page_says_what_it_leaves_out(oddsmith, visit):
    oddsmith.write("data.csv", clusters([f"c{k}" for k in range(110)], 880, 2))
    page, result = visit(f"{MULTINOMIAL} --cv 2")
    assert len(result["charts"]["class_curves"]) == page.locator(".roc").count() == 100
    assert page.locator("#each-class summary").count() == 110
    assert "too large to draw" in page.inner_text("#confusion")
    assert "Classes left out: 10." in page.inner_text("#by-class")


@pytest.mark.parametrize("count", [3, 12, 40])
def test_labels_stay_text_and_the_page_fits_a_phone(oddsmith, visit, count):
    names = [f'{k:02}"><img src=x onerror=alert(1)>{{{{rows}}}}&amp;' for k in range(count)]
    oddsmith.write("data.csv", clusters(names))
    page, _ = visit(f"{MULTINOMIAL} --cv 2", viewport=PHONE)
    assert page.locator("img").count() == 0
    assert page.locator(".matrix th[scope=row]").all_text_contents() == names
    assert page.get_attribute(".matrix th[scope=col]", "title") == names[0]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
