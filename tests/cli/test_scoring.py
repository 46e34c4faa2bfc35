"""define, predict and explain."""

import json
import math

import numpy as np
import pytest
from reference import SPLINE_QUANTILES, in_order, matrix, plain_terms, spline
from samples import by_term, floats, people, take
from scipy.special import expit

ENGINE = "define --intercept -30 --coef temperature=0.5 -p broken --negative fine -o m.json"
BENT = "--cv 0 --spline age --log income --bin noise --interact age:city --missing flag -o m.json"


def logits(oddsmith, table):
    oddsmith.write("new.csv", table)
    return floats(oddsmith.rows("predict new.csv -m m.json --logit"), "logit")


def test_a_row_on_the_fence_is_positive(oddsmith):
    oddsmith.run(ENGINE)
    rows = oddsmith.rows("predict - -m m.json --logit", stdin="temperature\n56\n60\n64\n")
    assert list(rows[0]) == ["logit", "probability", "prediction"]
    assert floats(rows, "probability") == pytest.approx(expit([-2, 0, 2]), rel=1e-15)
    assert [row["prediction"] for row in rows] == ["fine", "broken", "broken"]
    rows = oddsmith.rows("predict - -m m.json --threshold 0.1", stdin="temperature\n56\n")
    assert rows[0]["prediction"] == "broken"


def test_extreme_scores_keep_their_digits(oddsmith):
    oddsmith.run("define --intercept 0 --coef x=1 -o m.json")
    rows = oddsmith.rows("predict - -m m.json", stdin="x\n-700\n-40\n1e6\n-1e6\n")
    expected = [math.exp(-700), math.exp(-40), 1, 0]
    assert floats(rows, "probability") == pytest.approx(expected, rel=1e-14, abs=0)


def test_define_takes_levels_logarithms_products_and_a_steepness(oddsmith):
    coefficients = "--coef city=Rome=0.3 --coef 'log1p(income)=-0.2' --coef age:city=Rome=0.01"
    printed = oddsmith.json(f"define --intercept 1 {coefficients} --steepness 3 -o m.json")
    assert printed == oddsmith.json("explain -m m.json")
    table = people(rows=20)
    roman = table["city"] == "Rome"
    expected = 1 + 0.3 * roman - 0.2 * np.log1p(table["income"]) + 0.01 * table["age"] * roman
    assert logits(oddsmith, table) == pytest.approx(3 * expected)


def test_a_saved_model_scores_raw_rows_by_column_name(oddsmith):
    table = people(gaps=True)
    terms = plain_terms(table)
    expected = matrix(terms) @ in_order(oddsmith.fit(table, "--cv 0 -o m.json"), terms)
    rearranged = {"extra": np.arange(400)} | {
        n.upper(): table[n] for n in sorted(table) if n != "y"
    }
    assert logits(oddsmith, rearranged) == pytest.approx(expected)


def test_a_spline_keeps_its_knots_and_is_straight_beyond_them(oddsmith):
    table = people()
    result = oddsmith.fit(table, "--cv 0 --features age --spline age -o m.json")
    ages = np.array([-50.0, 0, 33, 61, 100, 1000])
    terms = spline("age", ages, np.quantile(table["age"], SPLINE_QUANTILES))
    assert logits(oddsmith, {"age": ages}) == pytest.approx(matrix(terms) @ in_order(result, terms))


def test_the_offset_is_added_when_scoring(oddsmith):
    found = by_term(oddsmith.fit(people(), "--cv 0 --features age --offset noise -o m.json"))
    expected = found["(intercept)"] + 50 * found["age"] + np.array([0, 2])
    assert logits(oddsmith, {"age": [50, 50], "noise": [0, 2]}) == pytest.approx(expected)


def test_a_row_scores_the_same_bits_alone_in_a_batch_and_explained(oddsmith):
    table = people(gaps=True)
    oddsmith.fit(table, BENT)
    together = logits(oddsmith, table)
    for row in (0, 7, 399):
        assert logits(oddsmith, take(table, [row]))[0] == together[row]
        case = " ".join(f"{name}={table[name][row]}" for name in table if name != "y")
        assert oddsmith.json(f"explain -m m.json {case}")["logit"] == together[row]


def test_what_training_never_saw(oddsmith):
    table = people()
    found = by_term(oddsmith.fit(table, "--cv 0 --features age,city -o m.json"))
    oddsmith.write("new.csv", "age,city\n50,ROME\n50,Lima\n,Oslo\n50,Lima\n")
    done = oddsmith.run("predict new.csv -m m.json --logit --notes -o out.csv")
    rows = oddsmith.read_rows("out.csv")

    ages = np.array([50, 50, table["age"].mean(), 50])
    cities = [found["city=Rome"], 0, found["city=Oslo"], 0]
    assert floats(rows, "logit") == pytest.approx(
        found["(intercept)"] + found["age"] * ages + cities
    )
    assert rows[0]["notes"] == ""
    assert "city" in rows[1]["notes"]
    assert "age" in rows[2]["notes"]
    assert "[unseen-level]" in done.stderr
    assert "[missing]" in done.stderr

    message = oddsmith.refusal("predict new.csv -m m.json --strict -o strict.csv", 1)
    assert all(word in message for word in ("new.csv", "3", "city", "Lima"))
    assert "strict.csv" not in oddsmith.files()


def test_kept_cells_stay_text_in_a_spreadsheet(oddsmith):
    oddsmith.run("define --intercept 0 --coef x=1 -o m.json")
    cells = ["=1+1", "@cell", "+cmd", "-1", "007", 'a "b", c', "two\nlines"]
    oddsmith.write("new.csv", {"who": cells, "x": [1] * 7})
    guarded = [row["who"] for row in oddsmith.rows("predict new.csv -m m.json --keep who")]
    assert guarded == ["'=1+1", "'@cell", "'+cmd", *cells[3:]]
    assert [
        row["who"] for row in oddsmith.rows("predict new.csv -m m.json --keep who --raw")
    ] == cells


def test_a_missing_column_is_named(oddsmith):
    oddsmith.run(ENGINE)
    assert "temperature" in oddsmith.refusal("predict - -m m.json", 1, stdin="heat,x\n1,2\n")


def test_contributions_add_up_from_the_average_row(oddsmith):
    table = people(gaps=True)
    oddsmith.fit(table, BENT)
    case = oddsmith.json("explain -m m.json age=71 income=20000 city=Rome noise=0.5")
    parts = [part["logit"] for part in case["contributions"]]
    assert case["baseline_logit"] == pytest.approx(logits(oddsmith, table).mean())
    assert case["baseline_logit"] + sum(parts) == pytest.approx(case["logit"])
    assert parts == sorted(parts, key=abs, reverse=True)
    assert case["odds"] == pytest.approx(math.exp(case["logit"]))
    assert case["probability"] == pytest.approx(expit(case["logit"]))


def test_a_numbers_contribution_is_its_distance_from_the_mean(oddsmith):
    table = people()
    slope = by_term(oddsmith.fit(table, "--cv 0 --features age -o m.json"))["age"]
    (part,) = oddsmith.json("explain -m m.json AGE=70")["contributions"]
    assert part["logit"] == pytest.approx(slope * (70 - table["age"].mean()))


def test_the_boundary_and_solving(oddsmith):
    oddsmith.run(ENGINE)
    assert oddsmith.json("explain -m m.json")["boundary"]["value"] == 60
    solved = oddsmith.json("explain -m m.json --solve temperature --probability 0.1")["solved"]
    assert solved == {"column": "temperature", "value": pytest.approx(60 - 2 * math.log(9))}


@pytest.mark.parametrize(("column", "rest"), [("age", "income=30000"), ("income", "age=50")])
def test_solving_through_a_bend(oddsmith, column, rest):
    oddsmith.fit(people(), BENT)
    case = f"explain -m m.json {rest} city=Oslo noise=0"
    value = oddsmith.json(f"{case} --solve {column} --probability 0.4")["solved"]["value"]
    assert oddsmith.json(f"{case} {column}={value}")["probability"] == pytest.approx(0.4)


def test_a_case_is_split_at_the_sign_that_ends_a_columns_name(oddsmith):
    table = people()
    table = {
        "age>=": table["age"],
        "band": np.where(table["noise"] > 0, "x=1", "<=50"),
        "y": table["y"],
    }
    found = by_term(oddsmith.fit(table, "--cv 0 -o m.json"))
    case = oddsmith.json("explain -m m.json 'age>==40' 'band=<=50'")
    assert case["logit"] == pytest.approx(
        found["(intercept)"] + 40 * found["age>="] + found["band=<=50"]
    )


def test_a_saved_model_remembers_its_table(oddsmith):
    fitted = oddsmith.fit(people(), "--cv 0 --penalty none -o m.json")
    assert oddsmith.json("explain -m m.json")["coefficients"] == fitted["coefficients"]


def test_damaged_and_newer_models_are_refused(oddsmith):
    oddsmith.run(ENGINE)
    model = json.loads(oddsmith.read("m.json"))
    assert (model["format"], model["version"]) == ("oddsmith", 1)
    oddsmith.write("newer.json", json.dumps(model | {"version": 2}))
    oddsmith.write("cut.json", oddsmith.read("m.json")[:80])
    oddsmith.write("other.json", "[1, 2]")
    assert "version 2" in oddsmith.refusal("explain -m newer.json", 1)
    for name in ("cut.json", "other.json", "absent.json"):
        assert name in oddsmith.refusal(f"explain -m {name}", 1)
