"""Saving changes a file's bytes and nothing else about it, and Ctrl-C changes nothing."""

import fcntl
import os
import select
import signal
import subprocess

import pytest
from samples import people

WRITERS = [
    "fit data.csv -t y -o",
    "fit data.csv -t y --report",
    "fit data.csv -t y --save-predictions",
    "predict data.csv -m m.json -o",
    "export -m m.json --to sql -o",
]
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture(autouse=True)
def _model(oddsmith):
    oddsmith.fit(people(), "-o m.json")


def written_by(oddsmith, writer):
    """What it writes to a plain new file named out, which is then removed."""
    oddsmith.run(f"{writer} out")
    content = oddsmith.read("out")
    (oddsmith.folder / "out").unlink()
    return content


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "script",
    [
        "ln -s /proc/self/fd/1 out; echo earlier > log; {} out >> log",
        "ln -s /proc/self/fd/1 out; (echo earlier; {} out) > log",
        "ln -s /proc/self/fd/1 out; (echo earlier; {} out) | cat > log",
        "ln -s /proc/self/fd fd; ln -s fd/7 out; echo earlier > log; {} out 7>> log",
        "echo earlier > log; exec 7>> log; ln -s /proc/$$/fd/7 out; {} out; true",
    ],
)
def test_a_link_to_a_descriptor_is_written_through(oddsmith, writer, script):
    expected = written_by(oddsmith, writer)
    oddsmith.shell(script.format(f"oddsmith {writer}"))
    assert oddsmith.read("log").startswith(b"earlier\n" + expected)
    assert (oddsmith.folder / "out").is_symlink()


def test_a_link_to_the_descriptor_of_a_deleted_file_stays(oddsmith):
    script = """ln -s /proc/self/fd/1 out; exec 7> gone 8< gone; rm gone
        oddsmith export -m m.json --to sql -o out >&7; cat <&8"""
    assert "SELECT" in oddsmith.shell(script).stdout
    assert (oddsmith.folder / "out").is_symlink()
    assert oddsmith.files() == ["data.csv", "m.json", "out"]


@pytest.mark.parametrize("redirection", ["7< m.json", "7>&-"])
def test_a_descriptor_that_cannot_be_written_is_refused(oddsmith, redirection):
    before = oddsmith.read("m.json")
    script = f"ln -s /proc/self/fd/7 out; oddsmith define --coef x=1 -o out {redirection}"
    assert "cannot write out" in oddsmith.shell(script, code=1).stderr
    assert oddsmith.read("m.json") == before


@pytest.mark.parametrize("writer", WRITERS)
def test_links_to_a_file_that_is_not_there_yet_stay_links(oddsmith, writer):
    expected = written_by(oddsmith, writer)
    oddsmith.shell("mkdir a b; ln -s a/next out; ln -s ../b/end a/next")
    oddsmith.run(f"{writer} out")
    assert oddsmith.read("b/end") == expected
    assert (oddsmith.folder / "out").is_symlink()
    assert (oddsmith.folder / "a/next").is_symlink()


@pytest.mark.parametrize("target", ["nowhere/m.json", "out"])
def test_a_link_that_leads_nowhere_fails_before_any_reading(oddsmith, target):
    oddsmith.shell(f"ln -s {target} out")
    assert "cannot write out" in oddsmith.refusal("fit absent.csv -t y -o out", 1)


def test_two_outputs_may_not_meet_behind_a_link(oddsmith):
    oddsmith.shell("ln -s new link")
    assert "would overwrite" in oddsmith.refusal("fit data.csv -t y -o new --report link", 2)


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("length", [1, 1_000_000])
def test_hard_links_keep_sharing_the_file(oddsmith, writer, length):
    expected = written_by(oddsmith, writer)
    oddsmith.write("out", "x" * length)
    oddsmith.shell("ln out twin")
    oddsmith.shell(f"ulimit -f 0; oddsmith {writer} out", code=1)
    assert oddsmith.read("twin") == b"x" * length
    oddsmith.run(f"{writer} out")
    assert oddsmith.read("twin") == oddsmith.read("out") == expected
    assert oddsmith.files() == ["data.csv", "m.json", "out", "twin"]


@as_root
@pytest.mark.parametrize("writer", WRITERS)
def test_owner_group_and_mode_are_kept(oddsmith, writer):
    oddsmith.shell("echo older > out; chown 1234:5678 out; chmod 2660 out")
    oddsmith.run(f"{writer} out")
    status = (oddsmith.folder / "out").stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o7777) == (1234, 5678, 0o2660)
    assert oddsmith.read("out") != b"older\n"


def test_extended_attributes_are_kept(oddsmith):
    try:
        os.setxattr(oddsmith.folder / "m.json", "user.approved", b"yes")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    oddsmith.run("define --coef x=1 -o m.json")
    assert os.getxattr(oddsmith.folder / "m.json", "user.approved") == b"yes"


def test_a_report_that_fails_keeps_the_older_model(oddsmith):
    before = oddsmith.read("m.json")
    oddsmith.refusal("fit data.csv -t y --C 0.01 -o m.json --report /dev/full", 1)
    assert oddsmith.read("m.json") == before
    assert oddsmith.files() == ["data.csv", "m.json"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_after_the_model_is_written_keeps_the_older_one(oddsmith, number):
    """The report is written after the model, and here it waits on a pipe that is not emptied."""
    before = oddsmith.read("m.json")
    os.mkfifo(oddsmith.folder / "pipe")
    reader = os.open(oddsmith.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    fcntl.fcntl(reader, fcntl.F_SETPIPE_SZ, 4096)
    line = "fit data.csv -t y --C 0.01 -o m.json --report pipe"
    with oddsmith.start(line, stdout=subprocess.DEVNULL) as process:
        try:
            assert select.select([reader], [], [], 60)[0]
            process.send_signal(number)
            assert process.wait(60) == -number
        finally:
            os.close(reader)
    assert oddsmith.read("m.json") == before
    assert oddsmith.files() == ["data.csv", "m.json", "pipe"]
