"""A long text that is no model is refused in little memory, and a long model loads in little."""

import csv
import json

import pytest

MEGABYTES = 40  # parsed, these would take some 400


@pytest.mark.plain_build
@pytest.mark.parametrize("source", ["-m big.json", "-m <(cat big.json)"])
@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        ("[", "0]", "no oddsmith model"),
        ('{"data": [', '0], "inner": {"format": "oddsmith"}}', "no oddsmith model"),
        ('{"format": "oddsmith", "version": 1, "na": [', "0]}", "64 for each term"),
        ('{"format": "oddsmith", "terms": {"estimate": [', "", "cut off"),
    ],
)
def test_a_long_text_is_refused_by_its_outline(oddsmith, source, start, end, words):
    oddsmith.write("big.json", start + "0," * (MEGABYTES << 19) + end)
    assert words in oddsmith.shell(f"ulimit -v 200000; oddsmith explain {source}", 1).stderr


@pytest.mark.parametrize("source", ["-m m.json", "-m <(cat m.json)"])
def test_a_long_model_loads_with_its_keys_in_any_order(oddsmith, source):
    oddsmith.run("define --coef x=2 -o m.json")
    model = json.loads(oddsmith.read("m.json")) | {"a note": 'a "format": \\ {[' * 100_000}
    oddsmith.write("m.json", json.dumps(model, sort_keys=True))
    said = oddsmith.shell(f"oddsmith explain {source} x=3 --json").stdout
    assert json.loads(said)["logit"] == 6


@pytest.mark.plain_build
@pytest.mark.parametrize(("term", "megabytes"), [("x=v", 150), ("x", 240)])
def test_a_long_model_loads_without_a_block_for_each_value(oddsmith, term, megabytes):
    count = 500_000
    oddsmith.run(f"define --coef {term}=1 -o m.json")
    model = json.loads(oddsmith.read("m.json"))
    if term == "x":
        for name in ("columns", "effects"):
            model[name] = {key: values * count for key, values in model[name].items()}
        model["columns"] |= {"name": [f"f{k}" for k in range(count)], "fill": [0] * count}
        model["effects"]["of"] = list(range(count))
    else:
        model["columns"]["levels"] = [[f"v{k}" for k in range(count)]]
    figures = dict.fromkeys(("mean", "deviation", "positives"), [0, 1] * (count // 2) + [0])
    model["terms"] = figures | {"listed": [True] * (count + 1), "estimate": [0, *range(count)]}
    oddsmith.write("m.json", json.dumps(model))
    oddsmith.write("rows", "1 7:1\n" if term == "x" else "x\nv7\n")
    line = "oddsmith predict rows -m m.json --logit --threads 1"
    said = oddsmith.shell(f"ulimit -v {megabytes}000; {line}").stdout
    assert next(csv.DictReader(said.splitlines()))["logit"] == "7"
