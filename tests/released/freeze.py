"""Records what a build offers: freeze.py BUILD_FOLDER RELEASE_FOLDER. See README.md."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
SCORED_ROWS = 12
FLAG = re.compile(r"^  (?:(-\w), | {4})--(\[no-\])?([\w-]+)(?: (\S+))?", re.MULTILINE)


class Build:
    """A build's command and package, run in `folder`."""

    def __init__(self, path, folder):
        self.path, self.folder = path, folder
        (folder / "examples").symlink_to(EXAMPLES)
        (folder / "models").mkdir()

    def run(self, *command, stdin=""):
        variables = {
            "PATH": f"{self.path}:{os.environ['PATH']}",
            "PYTHONPATH": str(self.path / "python"),
            "LD_LIBRARY_PATH": str(self.path),
        }
        return subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | variables,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def output(self, *command, stdin=""):
        done = self.run(*command, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def flags(self, command):
        """As typed: "-t=--target" for a letter, "--ci" for a flag, "--ci wald" for a choice."""
        found = []
        for letter, opposite, name, value in FLAG.findall(self.output("oddsmith", "help", command)):
            found += [f"--{name}", f"--no-{name}"][: 2 if opposite else 1]
            found += [f"{letter}=--{name}"] if letter else []
            choices = value.split("|") if "|" in value else []
            found += [f"--{name} {choice}" for choice in choices if not choice.isupper()]
        return found

    def commands(self):
        listing = self.output("oddsmith", "--help").split("Commands:\n")[1].split("\n\n")[0]
        return re.findall(r"^  (\w+)", listing, re.MULTILINE)

    def cases(self, release):
        """Each line's exit code and notices, and the JSON keys that each command printed."""
        outcomes, keys = [], {}
        for line in lines_of(release):
            # Not as bash's last act, which would hand our peak memory on to the command.
            done = self.run("bash", "-c", f"{line}; exit $?")
            notices = sorted(set(re.findall(r"^notice \[(.*?)\]", done.stderr, re.MULTILINE)))
            outcomes.append({"exit": done.returncode, "notices": notices})
            if line.endswith("--json") and done.returncode == 0:
                command = re.findall(r"oddsmith (\w+)", line)[-1]
                keys.setdefault(command, set()).update(key_paths(json.loads(done.stdout)))
        return outcomes, {command: sorted(paths) for command, paths in keys.items()}

    def python_names(self):
        return json.loads(self.output(sys.executable, HERE / "python_names.py"))

    def scores(self, model, rows):
        printed = self.output("oddsmith", "predict", "-", "-m", model, "--logit", stdin=rows)
        return list(csv.DictReader(io.StringIO(printed)))


def lines_of(release):
    lines = (release / "commands.sh").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def key_paths(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from key_paths(item, f"{path}.{key}")


def rows_to_score(table, model):
    """The first rows that have a value in each column, and two that lack one but the offset."""
    lines = table.read_text(encoding="utf-8").splitlines(keepends=True)
    whole = [line for line in lines if ",," not in line]
    holed = [] if "offset" in model.name else [line for line in lines if ",," in line]
    return "".join(whole[: SCORED_ROWS - 2] + holed[:2])


def write(path, content):
    """One line for each entry of the top two levels."""
    parts = []
    for key, value in content.items():
        pairs = value.items() if isinstance(value, dict) else ((None, item) for item in value)
        body = ",\n".join(f"  {f'{json.dumps(k)}: ' if k else ''}{json.dumps(v)}" for k, v in pairs)
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        parts.append(f' "{key}": {opening}\n{body}\n {closing}')
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


def freeze(build, release):
    outcomes, keys = build.cases(release)
    flags = {command: build.flags(command) for command in build.commands()}
    typed = " ".join(lines_of(release)) + " "
    untried = {f for known in flags.values() for f in known if f"{f.split('=')[0]} " not in typed}
    assert not untried, f"commands.sh never gives {untried}"
    build.output(sys.executable, release / "calls.py")

    shutil.copytree(build.folder / "models", release / "models", dirs_exist_ok=True)
    scores = {}
    for line in lines_of(release):
        if saved := re.search(r"(?:-o|--output) (models/\S+)", line):
            table = re.match(r"oddsmith (?:fit|calibrate) (\S+)", line)
            model = release / saved[1]
            rows = rows_to_score(build.folder / (table[1] if table else "p.csv"), model)
            scores[model.name] = {"rows": rows, "scored": build.scores(model, rows)}
    python = build.python_names()
    record = {"flags": flags, "cases": outcomes, "keys": keys, "python": python, "scores": scores}
    write(release / "record.json", record)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        freeze(Build(Path(sys.argv[1]).resolve(), Path(folder)), Path(sys.argv[2]).resolve())
