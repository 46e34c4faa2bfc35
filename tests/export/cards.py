"""Fitted models with groups, special values and flags, and rows that try every line of them."""

from random_models import Case
from targets import saved_model

from tests.cli.applicants import CARD, CODE, applicants, newcomers

SPECIAL = f"--special income={CODE},-1"
CARDS = {
    "learnt": CARD,
    "crossed": f"{SPECIAL} --features income,job,owner --bin income:30000,50000 "
    "--interact income:owner --interact job:owner",
}
WORDING = '--reasons 3 --reason-text "income=It\'s <low>, or unknown" --not-reason job'
SCALES = ["", "--higher riskier --max-points 6"]


def fitted_case(oddsmith, flags):
    oddsmith.fit(applicants(), f"{flags} --cv 0 -o model.json")
    case = Case(saved_model(oddsmith), newcomers())
    case.write_rows(oddsmith)
    return case


def breakdown(oddsmith, flags):
    """The points and the reasons that predict gives each row."""
    rows = oddsmith.rows(f"predict rows.csv -m model.json {flags}")
    return [
        tuple(int(cell) if key == "points" else cell or None for key, cell in [*row.items()][2:])
        for row in rows
    ]
