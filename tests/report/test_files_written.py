"""The report as a file: when it is written, and how large it gets. These need no browser."""

import html
import re

import numpy as np
import pytest
from pages import CANCER, CRESCENTS, FIT, KINDS, PARTS, mixed, prepare, write_sparse


def report(oddsmith, line):
    oddsmith.run(f"{line} --report report.html")
    return oddsmith.read("report.html").decode()


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_has_the_parts_that_apply_and_no_others(oddsmith, kind):
    prepare(oddsmith)
    line, parts = KINDS[kind]
    page = report(oddsmith, line)
    assert set(re.findall(r' id="([^"]*)"', page)) & PARTS == set(parts.split())
    markup = re.sub(r"<(script|style)>.*?</\1>", "", page, flags=re.DOTALL)
    assert not re.search(r'\{\{|\bnan\b| (c?[xy]\d?|class|value)=""', markup)


def test_the_report_adds_only_its_charts_and_its_path_is_printed(oddsmith):
    charted = oddsmith.json(f"{CANCER} --report a.html")
    assert charted.pop("charts")
    assert charted == oddsmith.json(CANCER)
    assert oddsmith.files() == ["a.html"]
    assert "b.html" in oddsmith.run(f"{CANCER} --report b.html").stdout.splitlines()[-1]


def test_the_command_on_the_page_makes_the_page(oddsmith):
    oddsmith.write("it's $HOME.csv", mixed())
    page = report(oddsmith, """fit "it's $HOME.csv" -t y --ignore 'pay, dose' --na ''""")
    (oddsmith.folder / "report.html").unlink()
    oddsmith.shell(words(re.search(r'<pre id="command">.*?</pre>', page)[0]))
    assert oddsmith.read("report.html").decode() == page


@pytest.mark.threads
def test_a_page_is_the_same_on_any_number_of_threads(oddsmith):
    oddsmith.write("data.csv", mixed(40000))
    one, three = (report(oddsmith, f"{FIT} --features age,pay --threads {n}") for n in (1, 3))
    assert one.replace("--threads</kbd> 1", "--threads</kbd> 3") == three
    assert one.count("<use href") == 1000 + 2
    assert "Drawn: 500 of the" in words(one)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        (f"{FIT} --report data.csv", 2, "would overwrite the data"),
        (f"{FIT} -o same --report same", 2, "would overwrite the model"),
        (f"{FIT} --save-predictions same --report same", 2, "would overwrite the predictions"),
        ("evaluate data.csv -m model.json --report model.json", 2, "would overwrite the model"),
        (f"{FIT} --report absent/report.html", 1, "cannot write absent/report.html"),
        (f"{FIT} --report -", 2, "needs the name of a file"),
        (f"{FIT} --features nothing --report report.html", 2, "nothing"),
    ],
)
def test_a_report_that_cannot_be_written_harms_no_file(oddsmith, line, code, message):
    oddsmith.fit(mixed(), "-o model.json")
    before = {name: oddsmith.read(name) for name in oddsmith.files()}
    assert message in oddsmith.refusal(line, code)
    assert {name: oddsmith.read(name) for name in oddsmith.files()} == before


def test_no_cell_of_a_row_is_on_the_page_of_a_larger_model(oddsmith):
    table = mixed()
    table["age"] = 50 + 30 * np.random.default_rng(1).random(400).round(9)
    oddsmith.write("data.csv", table)
    page = report(oddsmith, f"{FIT} --spline age:55,65,75")
    assert not [age for age in table["age"] if f"{age:.6f}"[:-1] in page]
    assert 'id="rows"' not in page


def test_of_thousands_of_terms_the_strongest_are_shown_and_the_rest_counted(oddsmith):
    write_sparse(oddsmith, "wide.svm", 1500, 5000)
    terms = oddsmith.json("fit wide.svm --cv 2")["coefficients"][1:]
    terms = [term for term in terms if term["estimate"]]
    page = report(oddsmith, "fit wide.svm --cv 2")
    strongest = sorted(terms, key=lambda term: -term["strength"])[:30]
    assert re.findall(r'<th scope="row"><bdi>(f\d+)', page) == [t["term"] for t in strongest]
    assert f"Weaker terms left out: {len(terms) - 30:,}." in words(page)
    assert f"+ {len(terms) - 300:,} weaker terms" in words(page)
    assert len(page) < 1e6


def test_long_names_that_all_need_escaping_still_fit_a_megabyte(oddsmith):
    random = np.random.default_rng(0)
    table = {
        f"{name}{'&' * 200}": [str(k) + '"' * 200 for k in random.integers(0, 1500, 4000)]
        for name in "ab"
    }
    oddsmith.write("data.csv", table | {"y": random.integers(0, 2, 4000)})
    page = report(oddsmith, f"{FIT} --cv 2")
    assert "Rarer levels left out" in page
    assert len(page.encode()) < 1e6


def test_a_map_as_rough_as_a_chessboard_is_drawn_coarsely(oddsmith):
    a, b = np.indices((64, 64)).reshape(2, -1)
    oddsmith.write("data.csv", {"a": a, "b": b, "y": (a + b) % 2})
    cuts = ",".join(map(str, range(1, 64)))
    page = report(oddsmith, f"{FIT} --bin a:{cuts} --bin b:{cuts} --interact a:b --C 100 --cv 0")
    assert "the map is coarse" in page
    assert len(page) < 1e6
    assert "the map is coarse" not in report(oddsmith, f"{CRESCENTS} --spline x:5 --C 1000")


def test_a_model_with_too_many_products_says_that_it_has_no_calculator(oddsmith):
    names = [f"x{j}" for j in range(102)]
    products = [f"--coef {a}:{b}=0.1" for a, b in zip(names[::2], names[1::2], strict=True)]
    oddsmith.run(f"define {' '.join(products)} -o model.json")
    oddsmith.write("data.csv", dict.fromkeys(names, [0, 1]) | {"y": [0, 1]})
    assert "too large for a calculator" in report(oddsmith, "evaluate data.csv -m model.json")
