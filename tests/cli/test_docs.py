"""What the pages, the help and the examples say is so."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
GUIDES = sorted((ROOT / "docs" / "guides").glob("*.md"))
REFERENCE = ROOT / "docs" / "commands.md"
TUTORIAL = ROOT / "docs" / "tutorial.md"
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def commands(oddsmith):
    listing = oddsmith.run("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


@pytest.mark.parametrize(
    "page",
    [TUTORIAL, *GUIDES, REFERENCE, ROOT / "docs/shapes.md", ROOT / "README.md"],
    ids=lambda page: page.stem,
)
def test_a_pages_commands_run_and_print_what_it_quotes(oddsmith, page):
    """Each line of a text block is a line that the sh block above it printed."""
    blocks = re.findall(r"^```(sh|text)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    assert blocks
    printed = []
    for language, block in blocks:
        if language == "sh":
            done = oddsmith.shell(block)
            printed = (done.stdout + done.stderr).splitlines()
        else:
            assert [line for line in block.splitlines() if line and line not in printed] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)


def test_the_examples_in_the_help_run(oddsmith):
    makers_first = sorted(commands(oddsmith), key=lambda name: name not in ("fit", "define"))
    for command in makers_first:
        examples = oddsmith.run(f"{command} --help").stdout.partition("Examples:\n")[2]
        assert f"oddsmith {command} " in examples
        oddsmith.shell(examples.partition("\n\n")[0])


def test_the_reference_lists_the_flags_of_the_help(oddsmith):
    script = ROOT / "scripts" / "flag_tables.py"
    oddsmith.write("commands.md", REFERENCE.read_text())
    oddsmith.shell(f"python3 {shlex.quote(str(script))} oddsmith commands.md")
    advice = "run: scripts/flag_tables.py build/oddsmith docs/commands.md"
    assert oddsmith.read("commands.md").decode() == REFERENCE.read_text(), advice


def test_the_shipped_tables_are_the_generators(oddsmith):
    oddsmith.shell("python3 examples/generate.py .")
    assert len(oddsmith.files()) == 5
    for name in oddsmith.files():
        assert oddsmith.read(name) == oddsmith.read(f"examples/{name}"), name


def test_a_line_gets_the_crescents_tips_wrong_and_splines_get_them_right(oddsmith):
    rows = oddsmith.read_rows("examples/crescents.csv")
    x, y = (np.array([float(row[name]) for row in rows]) for name in "xy")
    upper = np.array([row["crescent"] == "upper" for row in rows])
    inner_tips = np.where(upper, (x > 0.5) & (y < 0.2), (x < 0.5) & (y > 0.3))

    def right_at_the_tips(flags):
        fit = "fit examples/crescents.csv -t crescent -p upper --save-predictions seen.csv"
        oddsmith.run(f"{fit} {flags}")
        called = np.array([float(row["logit"]) >= 0 for row in oddsmith.read_rows("seen.csv")])
        return np.mean((called == upper)[inner_tips])

    assert inner_tips.sum() > 30
    assert right_at_the_tips("") < 0.2
    assert right_at_the_tips("--spline x:7 --C auto") > 0.95
