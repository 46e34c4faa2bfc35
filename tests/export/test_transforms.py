"""Exports of a published model's logarithms, powers and bounds."""

import itertools

from random_models import Case
from targets import assert_agreement, predictions, saved_model


def test_functions_of_columns_agree_with_predict(oddsmith, target):
    terms = [
        "log(age)^2=-0.1",
        "(age/10)^-2=3",
        "(min(bp,110)-110)/20=0.4",
        "max(bp-120,0)^3=1e-5",
        "sqrt(bp):log10(age)=0.02",
        "(100-bp)^3=1e-6",
        "(age-60):sex=f=0.03",
    ]
    flags = " ".join(f"--coef '{term}'" for term in terms)
    oddsmith.run(f"define {flags} --fill bp=125 -o model.json")
    cells = {"age": [5.5, 60.0, 88.0], "bp": [0.0, 95.0, 110.0, 170.0, None], "sex": ["f", "m"]}
    columns = map(list, zip(*itertools.product(*cells.values()), strict=True))
    case = Case(saved_model(oddsmith), dict(zip(cells, columns, strict=True)))
    case.save(oddsmith)
    assert_agreement(target(case), predictions(oddsmith))
