"""What docs/export.md shows runs, and what it says of input holds on every target."""

import math
import re

import pytest
from random_models import Builder, Case
from targets import compile_c

pytestmark = pytest.mark.plain_build


def examples(oddsmith, language):
    page = (oddsmith.root / "docs/export.md").read_text()
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_examples_run_and_agree(oddsmith, monkeypatch):
    oddsmith.shell("".join(examples(oddsmith, "sh")))
    oddsmith.write("main.c", examples(oddsmith, "c")[0])
    compile_c(oddsmith, "-Wall -Wextra main.c -lm -o main")
    probability, label = oddsmith.shell("./main").stdout.split()
    monkeypatch.chdir(oddsmith.folder)
    names = {}
    exec(examples(oddsmith, "python")[0], names)
    assert float(probability) == pytest.approx(names["probability"].item(), rel=1e-5)
    assert label == names["prediction"].item()


def test_only_sql_cleans_text_before_matching_it(oddsmith, target):
    builder = Builder()
    levels = ["7", "Rome", "True", "é", "(missing)"]
    builder.effect("levels", builder.column("c", levels=levels))
    spellings = {
        0: [" Rome ", "rome", "e\u0301", "na", "07", "7.00"],
        1: ["7", "7.0"],
        2: ["Rome"],
        3: ["True", "true"],
        4: ["é"],
        5: [None, "", "NA", "N/A", "#N/A", "NaN", "null", "?"],
    }
    logits = {text: logit for logit, texts in spellings.items() for text in texts}
    if target.name not in ("c", "onnx"):
        logits |= {" Rome ": 2, "rome": 2, "na": 5, "07": 1, "7.00": 1}
    case = Case(builder.model(iter(range(6)).__next__), {"c": list(logits)})
    case.save(oddsmith)
    found = [round(math.log(p / (1 - p))) for p, _ in target(case)]
    assert dict(zip(logits, found, strict=True)) == logits


def test_an_infinite_number_falls_in_the_end_bin_but_for_sql(oddsmith, target):
    builder = Builder()
    builder.effect("bins", builder.column("x", fill=1.0), [0])
    case = Case(builder.model(iter([0, -1, 1]).__next__), {"x": [-math.inf, math.inf]})
    case.save(oddsmith)
    expected = ["0", "1"] if target.name in ("c", "onnx") else [None, None]
    assert [label for _, label in target(case)] == expected
