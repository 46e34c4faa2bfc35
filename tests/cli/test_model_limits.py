"""A long text that is no model is refused in little memory."""

import json

import pytest

MEGABYTES = 40  # parsed, these would take some 800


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
