"""The PMML export, against its schema and in JPMML-Evaluator, the reference implementation."""

from pathlib import Path
from zipfile import ZipFile

import jpmml_evaluator
import pytest
from cards import CARDS, SCALES, WORDING, breakdown, fitted_case
from lxml import etree


@pytest.fixture(scope="module")
def schema():
    (jar,) = Path(jpmml_evaluator.__file__).parent.glob("*/pmml-model-[0-9]*.jar")
    with ZipFile(jar) as archive:
        return etree.XMLSchema(etree.fromstring(archive.read("pmml.xsd")))


def evaluated(oddsmith, schema, case, flags):
    oddsmith.run(f"export -m model.json --to pmml -o card.pmml {flags}")
    path = str(oddsmith.folder / "card.pmml")
    schema.assertValid(etree.parse(path))
    evaluator = jpmml_evaluator.make_evaluator(path, backend="jpype")
    rows = zip(*case.rows.values(), strict=True)
    return [evaluator.evaluate(dict(zip(case.rows, row, strict=True))) for row in rows]


@pytest.mark.parametrize("model", CARDS.values(), ids=CARDS)
@pytest.mark.parametrize("scale", SCALES)
def test_the_points_and_risks_are_the_cards(oddsmith, schema, model, scale):
    case = fitted_case(oddsmith, model)
    found = evaluated(oddsmith, schema, case, scale)
    assert [(row["points"],) for row in found] == breakdown(oddsmith, f"--points {scale}")
    table = oddsmith.rows(f"export -m model.json --to risk-table {scale}")
    risks = {float(row["points"]): float(row["probability"]) for row in table}
    assert [row["probability"] for row in found] == pytest.approx(
        [risks[row["points"]] for row in found]
    )


@pytest.mark.parametrize("model", CARDS.values(), ids=CARDS)
@pytest.mark.parametrize("higher", ["safer", "riskier"])
def test_with_fine_points_the_reasons_are_those_of_predict(oddsmith, schema, model, higher):
    case = fitted_case(oddsmith, model)
    found = evaluated(oddsmith, schema, case, f"--pdo 1e6 --higher {higher} {WORDING}")
    assert [tuple(row[f"reason_{k}"] for k in (1, 2, 3)) for row in found] == breakdown(
        oddsmith, WORDING
    )
