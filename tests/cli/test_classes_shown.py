"""The text of multinomial and ordinal results says what their JSON holds."""

import re

import numpy as np
import pytest

FIT = "fit data.csv -t y --family"


def write_clusters(oddsmith, names, rows=600):
    random = np.random.default_rng(0)
    y = np.arange(rows) % len(names)
    x = random.normal(size=(len(names), 3))[y] + random.normal(size=(rows, 3))
    columns = {f"x{j}": x[:, j].round(3) for j in range(3)}
    oddsmith.write("data.csv", columns | {"y": np.array(names)[y]})


def table_under(text, heading):
    """The cells of the indented lines after a heading, less the table's own headings."""
    lines = re.search(rf"^{heading}.*\n((?:  .*\n)+)", text, re.MULTILINE)[1].splitlines()
    return [re.split(r"  +", line.strip()) for line in lines[1:]]


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_the_matrix_is_printed_and_nothing_of_two_classes(oddsmith, family):
    write_clusters(oddsmith, [1, 2, 3, 4])
    for line in [f"{FIT} {family} -o m.json", "evaluate data.csv -m m.json"]:
        text, result = oddsmith.run(f"{line} --report r.html").stdout, oddsmith.json(line)
        evaluation = result["evaluation"]
        matrix = [[int(cell) for cell in row[1:5]] for row in table_under(text, "Measured on")]
        assert matrix == evaluation["confusion"]
        assert f"Right in {np.trace(matrix)} of 600; accuracy {evaluation['accuracy']:.1%}" in text
        assert "1 (150), 2 (150), 3 (150), 4 (150)" in text
        assert oddsmith.read("r.html").count(b'<figure class="roc">') == 4
        assert not re.search("threshold|positive", text, re.IGNORECASE)
    for line in [f"{FIT} {family} --cv 0", "explain -m m.json", "explain -m m.json x0=1"]:
        assert not re.search("threshold|positive|undefined", oddsmith.run(line).stdout, re.I)


def test_many_classes_get_their_commonest_confusions_and_weakest(oddsmith):
    write_clusters(oddsmith, [f"c{k:02}" for k in range(30)])
    line = f"{FIT} multinomial --cv 2"
    text, evaluation = oddsmith.run(line).stdout, oddsmith.json(line)["evaluation"]
    confusion = np.array(evaluation["confusion"])
    rows = table_under(text, "The commonest confusions")
    assert [int(row[2]) for row in rows] == sorted(confusion[~np.eye(30, dtype=bool)])[::-1][:10]
    assert all(confusion[int(row[0][1:]), int(row[1][1:])] == int(row[2]) for row in rows)
    weakest = sorted(evaluation["per_class"], key=lambda own: own["f1"])[:5]
    assert [row[0] for row in table_under(text, "The weakest")] == [own["class"] for own in weakest]
    assert "Classes left out here: 21." in text
    assert len(text.splitlines()) < 60


def test_ratios_are_by_class_against_the_reference(oddsmith):
    write_clusters(oddsmith, ["a", "b", "c"])
    line = f"{FIT} multinomial --reference y=b"
    text, terms = oddsmith.run(line).stdout, oddsmith.json(line)["coefficients"]
    assert "the odds of each class against b" in text
    rows = table_under(text, "How the strongest")
    assert [row[0] for row in rows[::3]] == ["a", "c"]
    for name, own in [("a", rows[:3]), ("c", rows[3:])]:
        ratios = [
            t["odds_ratio_per_deviation"] for t in terms if t["class"] == name and t["column"]
        ]
        ratios.sort(key=lambda ratio: -abs(np.log(ratio)))
        assert [float(row[-3]) for row in own] == pytest.approx(ratios, rel=0.05)


def test_an_ordinal_fit_gives_cutpoints_tests_and_near_misses(oddsmith):
    write_clusters(oddsmith, [1, 2, 3, 4])
    line = f"{FIT} ordinal --penalty none"
    text, result = oddsmith.run(line).stdout, oddsmith.json(line)
    cutpoints = {cut["term"]: cut["estimate"] for cut in result["cutpoints"]}
    printed = {row[0]: float(row[1]) for row in table_under(text, "Cutpoints")}
    assert printed == pytest.approx(cutpoints, rel=1e-3)
    tests = [[test["column"], f"{test['statistic']:.2f}"] for test in result["proportional_odds"]]
    assert [[row[0], row[2]] for row in table_under(text, "Tests of proportional")] == tests
    near = np.triu(np.tril(result["evaluation"]["confusion"], 1), -1).sum() / 600
    assert f"{near:.1%} are right or one class off" in text


def test_a_case_lists_the_likeliest_classes_and_sums_the_rest(oddsmith):
    write_clusters(oddsmith, [f"c{k:02}" for k in range(12)])
    oddsmith.run(f"{FIT} multinomial --cv 0 -o m.json")
    line = "explain -m m.json x0=1 x1=0.5"
    text, result = oddsmith.run(line).stdout, oddsmith.json(line)
    order = [own["class"] for own in sorted(result["per_class"], key=lambda c: -c["probability"])]
    rows = re.findall(r"^  (c\d\d|\(2 more\)) +(\S+)$", text, re.MULTILINE)
    assert [row[0] for row in rows] == [*order[:10], "(2 more)"]
    assert sum(float(row[1]) for row in rows) == pytest.approx(1, abs=0.006)
    assert f"Why {order[0]} rather than {order[1]}" in text


def test_calibrate_gives_the_temperature(oddsmith):
    write_clusters(oddsmith, ["a", "b", "c"])
    oddsmith.run(f"{FIT} multinomial --C 0.01 --cv 0 -o m.json")
    line = "calibrate data.csv -m m.json -o new.json"
    assert f"temperature {oddsmith.json(line)['temperature']:.4g};" in oddsmith.run(line).stdout


def test_versus_names_both_sides_and_counts_the_rest(oddsmith):
    write_clusters(oddsmith, ["a", "b", "c"])
    done = oddsmith.run("fit data.csv -t y -p a --versus b")
    assert "y = a (the positive class, against b): 200 of 400 rows" in done.stdout
    assert "[other-labels]: 200 rows" in done.stderr
