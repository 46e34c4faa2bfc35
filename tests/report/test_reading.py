"""Every page is quiet, inert and readable: on a phone, in the dark, in print, without scripts."""

import re
import shlex

import numpy as np
import pytest
from pages import CANCER, CRESCENTS, FIT, KINDS, is_rounded, mixed, prepare, shown

pytestmark = pytest.mark.plain_build

PHONE = {"width": 360, "height": 700}

# The text of each chart that is cut off, or that lies on other text.
UNREADABLE = """() => [...document.querySelectorAll(".plot")].flatMap((plot) => {
    const frame = plot.getBoundingClientRect();
    const texts = [...plot.querySelectorAll(":not(.crowded *) > text")]
        .filter((text) => getComputedStyle(text).display !== "none");
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right &&
                           a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    const cut = (a) => a.left < frame.left - 1 || a.right > frame.right + 1 ||
                       a.top < frame.top || a.bottom > frame.bottom;
    return texts.filter((_, k) => cut(boxes[k]) || boxes.some((box) => meet(box, boxes[k])))
                .map((text) => text.textContent);
})"""


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_fits_a_phone_with_every_axis_labelled(oddsmith, visit, kind):
    prepare(oddsmith)
    page, _ = visit(KINDS[kind][0], viewport=PHONE)
    for slider in page.locator("input[type=range]").all():
        slider.press("Home")
        slider.press("End")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate(UNREADABLE) == []
    labels = page.locator(".plot text.label").all_text_contents()
    assert all(labels)
    assert len(labels) == 2 * page.locator(".plot").count()


def test_notices_are_folded_and_ordered_as_in_the_text(oddsmith, visit):
    table = mixed()
    for j in range(7):
        table[f"g{j}"] = np.where(np.arange(400) <= j, np.nan, np.arange(400) % 37)
    oddsmith.write("data.csv", table | {"after": table["y"] + np.arange(400) / 1e4})
    page, _ = visit(FIT)
    shown = page.locator(".notices li").all_text_contents()
    printed = re.findall(r"^notice \[(\S+)\]:(.*)", oddsmith.run(FIT).stderr, re.MULTILINE)
    assert shown == [code + message for code, message in printed]
    assert shown[0].startswith("leak ")
    assert any("g5 (6), g6 (7)" in notice for notice in shown)


def test_the_printed_threshold_gives_the_verdicts_counts(oddsmith, visit):
    line = "evaluate examples/wdbc.csv -t diagnosis -p M --score worst_smoothness"
    page, _ = visit(f"{line} --threshold 0.136001")
    assert "from 0.136001 up" in page.inner_text("#method")
    assert page.inner_text("output[for=threshold]") == "0.136001"
    oddsmith.run(f"{CANCER} --cv 0 -o model.json")
    line = "evaluate examples/wdbc.csv -m model.json"
    page, result = visit(f"{line} --threshold recall=0.99")
    printed = re.search(r"from (\S+) up", page.inner_text("#method"))[1]
    again = oddsmith.json(f"{line} --threshold {printed}")["evaluation"]
    assert all(again[key] == result["evaluation"][key] for key in ("tp", "fp"))


def test_the_verdict_is_the_evaluations(visit):
    page, result = visit(f"{CANCER} --threshold recall=0.99")
    figures, text = result["evaluation"], page.inner_text("#verdict")
    assert "Predicting diagnosis = M" in text
    assert "569 rows, 212 of them M" in text
    assert f"caught {figures['tp']} and missed {figures['fn']}." in text
    assert f"raised {figures['fp']} false alarms" in text
    assert f"against {figures['baseline_accuracy']:.1%} for always answering B" in text
    assert figures["method"] in text
    assert result["notices"]
    assert all(notice["message"] in text for notice in result["notices"])
    tiles = page.locator(".tiles dt + dd").all_text_contents()
    for tile, key in zip(tiles, ["recall", "precision", "accuracy", "auc"], strict=True):
        assert is_rounded(tile, figures[key]), key


def test_without_scripts_the_page_is_drawn_as_it_starts_with_them(visit):
    def drawing(page):
        marks = page.locator("svg.marker, svg.fence").all()
        return (
            [mark.locator("circle").bounding_box()["x"] for mark in marks],
            page.locator("#map .shade:visible").count(),
            shown(page, "tp", "fn", "fp", "tn", "recall", "mcc", "cost", "cost-per-row", "flag"),
        )

    line = f"{CRESCENTS} --threshold cost=3:1"
    still, _ = visit(line, scripts=False)
    assert drawing(still) == drawing(visit(line)[0])
    assert still.get_by_label("Threshold", exact=True).is_disabled()
    assert still.locator("button:visible, #calculator input:visible").count() == 0


def luminance(colour):
    light = np.array(list(bytes.fromhex(colour.strip("# ")))) / 255
    return ((light + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize(
    ("scheme", "medium", "dark"),
    [("light", "screen", False), ("dark", "screen", True), ("dark", "print", False)],
)
def test_text_stands_out_from_its_ground(visit, scheme, medium, dark):
    page, _ = visit("evaluate --counts 1,2,3,4")
    page.emulate_media(color_scheme=scheme, media=medium)
    read = "(name) => getComputedStyle(document.body).getPropertyValue(`--${name}`)"
    inks, grounds = (
        np.array([luminance(page.evaluate(read, name)) for name in names.split()]) + 0.05
        for names in ("ink quiet positive negative", "paper panel")
    )
    contrast = np.divide.outer(inks, grounds)
    assert (contrast if dark else 1 / contrast).min() >= 4.5


MARKUP = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(2)>',
    "</title></style></svg><b id=planted>",
    "{{>page.js}} &lt; <!-- ' \\",
]


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_names_full_of_markup_stay_text(oddsmith, visit, columns):
    def report(name, *texts):
        table = mixed()
        features = [np.resize(texts, 400), table["dose"], table["age"]][:columns]
        outcome = np.where(table["y"], texts[1], texts[0])
        oddsmith.write(name, dict(zip(texts, features, strict=False)) | {texts[3]: outcome})
        flags = shlex.join([name, "-t", texts[3], "-p", texts[1]])
        page, _ = visit(f"fit {flags}" + (" --bin 3 --interact 1:2" if columns == 3 else ""))
        kinds = "[...new Set([...document.querySelectorAll('*')].map((e) => e.tagName))].sort()"
        return page, page.evaluate(kinds), page.locator("script, b, option, bdi").count()

    _, *plain = report("plain.csv", "c", "a", "b", "d")
    page, *structure = report("<i>&.csv", *MARKUP)
    assert structure == plain
    assert page.text_content("h1") == f"Predicting {MARKUP[3]} = {MARKUP[1]}"
    assert page.title().startswith(f"Predicting {MARKUP[3]} = {MARKUP[1]}")
    assert page.locator("#calculator label bdi").all_text_contents() == MARKUP[:columns]
    assert set(MARKUP) < {text.strip() for text in page.locator("option").all_text_contents()}
    assert MARKUP[0] in page.locator("#reasons bdi, .plot .label").all_text_contents()
    assert "<i>&.csv" in page.text_content("#command")


def test_a_page_that_was_not_measured_says_so(oddsmith, visit):
    oddsmith.write("data.csv", mixed())
    page, _ = visit(f"{FIT} --cv 0")
    assert "not measured" in page.inner_text("#verdict")
