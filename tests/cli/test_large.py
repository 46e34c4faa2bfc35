"""Past --memory a fit spools its table, keeps to the budget, and finds the same model."""

import gzip
import re

import numpy as np
import pytest
from samples import notices

ROWS = 100_000
BLOCK_ROWS = 5_000  # repeated, which is quick to write
MEGABYTE = 2**20


def digits(columns, block_rows=BLOCK_ROWS):
    """A header and a block of lines: digits x0, x1, ... and the outcome y."""
    random = np.random.default_rng(0)
    x = random.integers(0, 10, (block_rows, columns))
    y = random.random(block_rows) < (1 + x[:, 0] + x[:, 1]) / 20
    cells = np.full((block_rows, 2 * columns + 2), ord(","), np.uint8)
    cells[:, ::2] = np.column_stack([x, y]) + ord("0")
    cells[:, -1] = ord("\n")
    return ",".join([*(f"x{j}" for j in range(columns)), "y\n"]).encode(), cells.tobytes()


@pytest.fixture(scope="module")
def mixed():
    """Numbers and levels with missing values, and clusters. The first column counts the rows."""
    random = np.random.default_rng(1)
    cities = random.choice(["Rome", "Oslo", "Lima", "NA"], BLOCK_ROWS)
    header, block = digits(10)
    lines = [
        f"{city},{i % 7 or ''},{i % 997},{line}"
        for i, (city, line) in enumerate(zip(cities, block.decode().splitlines(), strict=True))
    ]
    rows = "".join(f"{i},{lines[i % BLOCK_ROWS]}\n" for i in range(ROWS))
    return b"id,city,gappy,site," + header + rows.encode()


def sparse_lines():
    """Feature 1 is in every row, and so is made dense."""
    random = np.random.default_rng(2)
    indices = np.sort(random.integers(0, 9, (BLOCK_ROWS, 12)), axis=1) + np.arange(2, 14)
    return "".join(
        f"{int(random.random() < row[5] / 20)} 1:{i % 9 + 1} "
        + " ".join(f"{k}:{k % 3 + 1}" for k in row)
        + "\n"
        for i, row in enumerate(indices.tolist())
    ) * (ROWS // BLOCK_ROWS)


def least_memory(oddsmith, line):
    """The flag that the refusal of too small a budget advises."""
    return re.search(r"about (--memory \d+M)", oddsmith.refusal(f"{line} --memory 1M", 1))[1]


def without_excess(result):
    """A sanitizer's own memory takes the process past any small budget."""
    return result | {"notices": [n for n in result["notices"] if n["code"] != "over-budget"]}


def assert_same_when_spooled(oddsmith, line):
    flag = least_memory(oddsmith, line)
    assert "no room in memory" in oddsmith.refusal(f"{line} {flag} --temp-dir absent", 1)
    spooled = oddsmith.json(f"{line} {flag} --temp-dir . -o spooled.json")
    assert without_excess(spooled) == oddsmith.json(f"{line} -o held.json")
    assert oddsmith.read("spooled.json") == oddsmith.read("held.json")
    assert oddsmith.files() == ["data", "held.json", "spooled.json"]


@pytest.mark.parametrize(
    "flags",
    [
        pytest.param("--ignore site --cv 2 --threads 2", marks=pytest.mark.threads),
        "--penalty none --cluster site --missing flag --cv 0",
        "--spline x0 --interact x1:city --weights x2 --holdout 0.2",
        "--missing drop --penalty l1 --test data",
    ],
)
def test_a_spooled_table_gives_the_same_bytes(oddsmith, mixed, flags):
    oddsmith.write("data", mixed)
    assert_same_when_spooled(oddsmith, f"fit data -t y {flags}")


def test_spooled_libsvm_gives_the_same_bytes(oddsmith):
    oddsmith.write("data", sparse_lines())
    assert_same_when_spooled(oddsmith, "fit data --cv 2")


def test_a_compressed_pipe_that_is_read_twice_is_spooled_on_the_way(oddsmith):
    """Its size is unknown, so it starts in memory; and x0 turns out to be text."""
    header, block = digits(20)
    worded = re.sub(rb"(?m)^\d", b"none", block)
    oddsmith.write("data", gzip.compress(header + block * 20 + worded * 10, compresslevel=1))
    fit = "oddsmith fit - -t y --cv 0 --memory 24M"
    oddsmith.shell(f"cat data | {fit} --temp-dir . -o spooled.json")
    oddsmith.run("fit data -t y --cv 0 -o held.json")
    assert b'"none"' in oddsmith.read("held.json")
    assert oddsmith.read("spooled.json") == oddsmith.read("held.json")
    assert "no room in memory" in oddsmith.shell(f"{fit} --temp-dir absent < data", 1).stderr


def peak_bytes(oddsmith, line):
    """GNU time is small, where a child of this process would inherit its peak."""
    oddsmith.shell(f"command time --output=peak --format=%M oddsmith {line}")
    return 1024 * int(oddsmith.read("peak"))


@pytest.mark.plain_build
def test_ten_budgets_of_numbers_fit_within_one_and_a_quarter(oddsmith):
    budget, columns = 56 * MEGABYTE, 100
    header, block = digits(columns)
    oddsmith.write("data", header + block * (10 * budget // (8 * columns * BLOCK_ROWS) + 1))
    assert peak_bytes(oddsmith, f"fit data -t y --cv 2 --memory {budget}") < 1.25 * budget
    (oddsmith.folder / "data").unlink()


@pytest.mark.plain_build
@pytest.mark.parametrize(
    "flags", ["--C auto --cv 0", "--class-weight balanced --cv 2 --threshold f1"]
)
def test_the_memory_that_a_refusal_advises_is_enough(oddsmith, flags):
    header, block = digits(2)
    oddsmith.write("data", header + block * 50)
    line = f"fit data -t y {flags}"
    flag = least_memory(oddsmith, line)
    assert peak_bytes(oddsmith, f"{line} {flag}") < 1.25 * int(flag[9:-1]) * MEGABYTE


@pytest.mark.plain_build
def test_libsvm_keeps_to_the_budget(oddsmith):
    """The indices alone take more than the budget, so no loop may walk them all at once."""
    block = "".join(
        f"{i % 2} " + " ".join(f"{2 * k + 1 + (i >> k % 9) % 2}:1" for k in range(30)) + "\n"
        for i in range(1000)
    )
    oddsmith.write("data", block * 250)
    assert peak_bytes(oddsmith, "fit data --cv 0 --memory 26M") < 1.25 * 26 * MEGABYTE


@pytest.mark.plain_build
def test_a_fit_that_passes_its_budget_says_so(oddsmith):
    lines = (f"{i % 2} " + " ".join(f"{50 * i + k}:1" for k in range(50)) for i in range(1000))
    oddsmith.write("data", "\n".join(lines))
    line = "oddsmith fit data --cv 0 --json --memory 10M"
    assert "over-budget" in oddsmith.shell(f"command time {line}").stdout
    assert not notices(oddsmith.json("fit data --cv 0 --memory 1G"), "over-budget")


@pytest.mark.parametrize(("flags", "row_bytes"), [("", 36), ("--cv 0 --no-checks", 20)])
def test_a_refusal_says_what_is_kept_for_each_row(oddsmith, mixed, flags, row_bytes):
    oddsmith.write("data", mixed)
    message = oddsmith.refusal(f"fit data -t y {flags} --memory 9M -o m.json", 1)
    assert f"keeps {row_bytes} bytes in memory for each of about" in " ".join(message.split())
    assert oddsmith.files() == ["data"]


def test_a_refusal_points_to_identifiers(oddsmith):
    oddsmith.write("data", "key,y\n" + "".join(f"{i:>040x}k,{i % 2}\n" for i in range(150_000)))
    assert "distinct texts" in oddsmith.refusal("fit data -t y --memory 14M", 1)


def test_a_full_disk_under_the_spool_keeps_the_older_model(oddsmith, mixed):
    oddsmith.write("data", mixed)
    oddsmith.write("m.json", "older")
    line = "ulimit -f 1000; oddsmith fit data -t y --memory 16M --temp-dir . -o m.json"
    assert "give another --temp-dir" in " ".join(oddsmith.shell(line, 1).stderr.split())
    assert oddsmith.read("m.json") == b"older"
    assert oddsmith.files() == ["data", "m.json"]


@pytest.mark.parametrize("size", ["2M", "2mb", "2 MiB", "2048k", "2097152", "0.001953125G"])
def test_sizes_are_binary(oddsmith, size):
    line = f"fit examples/wdbc.csv -t diagnosis -p M --memory '{size}'"
    assert "there is 2M" in oddsmith.refusal(line, 1)


@pytest.mark.parametrize("size", ["", "8", "-1G", "G", "1X", "1GG", "nan", "inf", "1e9T"])
def test_an_impossible_size_is_refused(oddsmith, size):
    assert "such as 500M" in oddsmith.refusal(f"fit data -t y --memory='{size}'", 2)
