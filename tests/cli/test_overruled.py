"""No flag is passed over in silence."""

import pytest
from samples import people

FIT = "fit data.csv -t y"


@pytest.fixture(autouse=True)
def _model(oddsmith):
    oddsmith.fit(people(), "-o m.json")


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("evaluate data.csv -m m.json -m m.json", "--model"),
        ("predict data.csv -m other.json --model=m.json", "--model"),
        ("export --to c -m other.json -m m.json", "--model"),
        ("evaluate --counts 1,2,3,4 --counts 4,3,2,1", "--counts"),
        ("evaluate data.csv -t y --score a --score b", "--score"),
        (f"{FIT} -o a -o b", "--output"),
        (f"{FIT} --test a --test data.csv", "--test"),
        (f"{FIT} -t z", "--target"),
        (f"{FIT} -p 0 -p 1", "--positive"),
        (f"{FIT} --cluster a --cluster b", "--cluster"),
    ],
)
def test_a_second_file_column_or_label_is_refused(oddsmith, line, flag):
    assert f"takes one {flag}" in oddsmith.refusal(line, 2)
    assert oddsmith.files() == ["data.csv", "m.json"]


def test_a_second_setting_holds_and_says_so(oddsmith):
    done = oddsmith.run(f"{FIT} --C 5 --no-scale --C 2 --scale")
    assert "--C 2 overrides the earlier --C 5" in done.stderr
    assert "--scale overrides the earlier --no-scale" in done.stderr
    assert done.stdout == oddsmith.run(f"{FIT} --C 2").stdout


def test_saying_the_same_twice_is_harmless(oddsmith):
    once = oddsmith.run(f"{FIT} --C 2 -o a --robust --na a,b")
    twice = oddsmith.run(f"{FIT} -t y --C 2 --C 2 -o a -o a --robust --robust --na a --na b")
    assert (twice.stdout, twice.stderr) == (once.stdout, once.stderr)


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        (f"{FIT} --cv 0", "--seed 3"),
        (f"{FIT} --test data.csv", "--seed 3"),
        (f"{FIT} --holdout 0.3 --in-order", "--seed 3"),
        (f"{FIT} --cv 0", "--bins 3"),
        (f"{FIT} --cv 0", "--bins-by quantile"),
        (f"{FIT} --cv 0 --no-inference", "--level 0.5"),
        (f"{FIT} --solver gd", "--max-iter 2"),
        (f"{FIT} --penalty none", "--no-scale"),
        (f"{FIT} --penalty firth", "--no-scale"),
        (f"{FIT} --penalty none", "--scale"),
        ("explain -m m.json", "--strict"),
    ],
)
def test_a_flag_without_effect_is_named(oddsmith, line, flag):
    done = oddsmith.run(f"{line} {flag}")
    assert f"{flag.split()[0]} has no effect" in done.stderr
    assert done.stdout == oddsmith.run(line).stdout


@pytest.mark.parametrize("flags", ["", "--cv 0 --C auto", "--cv 0 --threshold f1", "--holdout 0.3"])
def test_a_seed_that_shuffles_is_not_named(oddsmith, flags):
    assert "no effect" not in oddsmith.run(f"{FIT} --seed 3 {flags}").stderr


@pytest.mark.parametrize("flags", ["", "--penalty none --solver gd --steps 2"])
def test_scaling_that_changes_the_fit_is_not_named(oddsmith, flags):
    assert "no effect" not in oddsmith.run(f"{FIT} --no-scale {flags}").stderr


@pytest.mark.parametrize("flag", ["--delimiter tab", "--header", "--decimal ,"])
def test_a_flag_of_separated_text_is_named_for_libsvm(oddsmith, flag):
    oddsmith.write("t.svm", "1 1:1\n0 1:2\n" * 10)
    said = oddsmith.run(f"fit t.svm --format libsvm {flag}").stderr
    assert "[unused-option]" in said
    assert flag.split()[0] in said


@pytest.mark.parametrize("line", ["help fit", "--version"])
def test_a_surplus_word_is_named(oddsmith, line):
    assert "'extra' is left over" in oddsmith.run(f"{line} extra").stderr
