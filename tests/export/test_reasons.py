"""`predict --reasons` lists the columns that explain says raised the risk most."""

import shlex

import pytest
from random_models import random_case

CREDIT = "examples/credit.csv"


def reasons_in(row):
    return [cell for key, cell in row.items() if key.startswith("reason_")]


def explained(oddsmith, case, count):
    words = shlex.join(f"{name}={'' if cell is None else cell}" for name, cell in case.items())
    parts = oddsmith.json(f"explain -m model.json {words}")["contributions"]
    rises = [part["column"] for part in parts if part["logit"] > 1e-9]
    return (rises + [""] * count)[:count]


@pytest.mark.parametrize(
    "flags", ["", "--missing flag --spline age --log income --bin amount --interact age:housing"]
)
def test_a_fitted_models_reasons_are_those_of_explain(oddsmith, flags):
    oddsmith.run(f"fit {CREDIT} -t defaulted --cv 0 {flags} -o model.json")
    columns = ["age", "income", "amount", "months", "purpose", "housing", "late_payments"]
    line = f"predict {CREDIT} -m model.json --reasons 3 --keep {','.join(columns)}"
    rows = oddsmith.rows(line)[:12]
    for row in rows:
        assert reasons_in(row) == explained(oddsmith, {name: row[name] for name in columns}, 3)
    assert len({tuple(reasons_in(row)) for row in rows}) > 6


def test_only_rises_are_listed_the_largest_first_and_a_tie_by_name(oddsmith):
    oddsmith.run("define --coef b=1 --coef a=1 --coef c=-2 --coef city=Rome=1.5 -o model.json")
    table = "a,b,c,city\n1,2,-2,Rome\n1,1,1,Oslo\n0,-1,1,\n"
    rows = oddsmith.rows("predict - -m model.json --reasons 3", stdin=table)
    assert list(map(reasons_in, rows)) == [["c", "b", "city"], ["a", "b", ""], ["", "", ""]]


def test_an_absent_libsvm_feature_is_a_zero_and_can_be_a_reason(oddsmith):
    rows = ["1 2:1", "1 2:2 3:1", "1 3:2", "0 1:3", "0 1:2 3:1", "0 1:4 2:1"]
    oddsmith.write("data.svm", "\n".join(rows) + "\n")
    oddsmith.run("fit data.svm --cv 0 -o model.json")
    scored = oddsmith.rows("predict data.svm -m model.json --reasons 3")
    for row, result in zip(rows, scored, strict=True):
        cells = dict(entry.split(":") for entry in row.split()[1:])
        case = {f"f{k}": cells.get(k, 0) for k in "123"}
        assert reasons_in(result) == explained(oddsmith, case, 3)
    assert scored[0]["reason_1"] == "f1"


def test_awkward_names_come_back_whole_and_never_as_a_formula(oddsmith):
    case = random_case(0, products=0)
    case.model["columns"]["name"][0] = "=SUM(1)"
    case.rows = dict(zip(case.model["columns"]["name"], case.rows.values(), strict=True))
    case.save(oddsmith)
    line = "predict rows.csv -m model.json --header --delimiter , --reasons 20"
    raw, safe = (
        {name for row in oddsmith.rows(line + flag) for name in reasons_in(row)}
        for flag in (" --raw", "")
    )
    assert raw <= {"", *case.rows} and len(raw) > 8
    assert "'=SUM(1)" in safe
    assert safe == {f"'{name}" if name.startswith(tuple("=+-@")) else name for name in raw}
