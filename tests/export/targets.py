"""Each target, run for real: from model.json and a case's rows to tuples of each probability and
the prediction, which are all None for a row without a score."""

import json
import math
import re
import shlex
import sqlite3
import subprocess
from contextlib import closing

import numpy as np

WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wmissing-prototypes -Werror"


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def query(oddsmith, dialect, table, flags=""):
    table = shlex.quote(table.replace(".", "\\."))
    line = f"export -m model.json --to sql --dialect {dialect} --table={table} {flags}"
    return oddsmith.run(line).stdout


def create_table(connection, case):
    types = {True: "text", False: "float8"}
    columns = ", ".join(f"{quoted(name)} {types[text]}" for name, text in case.is_text.items())
    connection.execute(f"CREATE TEMPORARY TABLE {quoted(case.table)} ({columns})")
    return list(zip(*case.rows.values(), strict=True))


def results_of(connection, sql, case):
    """Checks too that the table's own columns and rows come back as they were."""
    cursor = connection.execute(sql)
    rows = cursor.fetchall()
    names = [column[0] for column in cursor.description]
    own = len(case.rows)
    assert len(names) == own + len(case.model.get("classes", ["positive"])) + 1
    assert all("probability" in name for name in names[own:-1]) and "prediction" in names[-1]
    assert [row[:own] for row in rows] == list(zip(*case.rows.values(), strict=True))
    case.result_names = names[own:]
    return [row[own:] for row in rows]


def run_embedded(connection, sql, case):
    with closing(connection):
        marks = ", ".join("?" * len(case.rows))
        rows = create_table(connection, case)
        connection.executemany(f"INSERT INTO {quoted(case.table)} VALUES ({marks})", rows)
        return results_of(connection, sql, case)


def run_sqlite(oddsmith, case, flags=""):
    sql = query(oddsmith, "sqlite", case.table, flags)
    return run_embedded(sqlite3.connect(":memory:"), sql, case)


def run_duckdb(oddsmith, case, flags=""):
    import duckdb

    sql = query(oddsmith, "duckdb", case.table, flags)
    return run_embedded(duckdb.connect(config={"threads": 1}), sql, case)


def run_postgres(connect, oddsmith, case, flags=""):
    with connect() as connection:
        rows = create_table(connection, case)
        with connection.cursor().copy(f"COPY {quoted(case.table)} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return results_of(connection, query(oddsmith, "postgres", case.table, flags), case)


def run_onnx(oddsmith, case, flags=""):
    import onnx
    import onnxruntime

    oddsmith.run(f"export -m model.json --to onnx -o model.onnx {flags}")
    model = oddsmith.read("model.onnx")
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    is_text, feed = case.is_text, {}
    for name in case.model["columns"]["name"]:
        gap, kind = ("", object) if is_text[name] else (math.nan, float)
        feed[name] = np.array([[gap if cell is None else cell] for cell in case.rows[name]], kind)
    assert [(put.name, put.shape) for put in session.get_inputs()] == [(n, ["N", 1]) for n in feed]
    *probabilities, labels = outputs = session.run(None, feed)
    assert {output.shape for output in outputs} == {(case.count, 1)}
    case.result_names = [put.name for put in session.get_outputs()]
    return [
        (*(None if math.isnan(p) else p for p in row), label or None)
        for row, label in zip(np.hstack(probabilities), labels[:, 0], strict=True)
    ]


def c_literal(cell, is_text):
    if cell is None:
        return "0" if is_text else "NAN"
    if is_text:
        return '"' + "".join(f"\\x{byte:x}" for byte in cell.encode()) + '"'
    return float(cell).hex().replace("inf", "INFINITY")


C_MAIN = """
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#define model_DECLARATIONS_ONLY
#include "model.c"
static const model_row ROWS[] = {%s};
int main(void) {
    for (size_t i = 0; i < sizeof ROWS / sizeof *ROWS; i++) {
        const char *label = model_prediction(&ROWS[i]);
#if %d
        double p[model_CLASSES];
        if (model_class_name(model_probabilities(&ROWS[i], p)) != label) return 1;
        for (int k = 0; k < model_CLASSES; k++) printf("%%.17g ", p[k]);
#else
        printf("%%.17g ", model_probability(&ROWS[i]));
#endif
        for (; label && *label; label++) printf("%%02x", (unsigned char)*label);
        printf("\\n");
    }
}
"""


def compile_c(oddsmith, line):
    done = subprocess.run(
        ["cc", *line.split()], cwd=oddsmith.folder, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")


def run_c(oddsmith, case, flags=""):
    oddsmith.run(f"export -m model.json --to c -o model.c {flags}")
    prefix = re.search(r"--prefix (\w+)|$", flags)[1] or "model"
    is_text, names = case.is_text, case.model["columns"]["name"]
    rows = ",\n".join(
        "{" + (", ".join(c_literal(case.rows[n][i], is_text[n]) for n in names) or "0") + "}"
        for i in range(case.count)
    )
    oddsmith.write(
        "main.c", C_MAIN.replace("model_", f"{prefix}_") % (rows, "classes" in case.model)
    )
    compile_c(oddsmith, f"-std=c99 {WARNINGS} -c model.c")
    compile_c(oddsmith, "main.c model.o -lm -o scored")
    lines = [line.split(" ") for line in oddsmith.shell("./scored").stdout.splitlines()]
    return [
        (*(None if "nan" in p else float(p) for p in row), bytes.fromhex(label).decode() or None)
        for *row, label in lines
    ]


def predictions(oddsmith, flags=""):
    rows = oddsmith.rows(f"predict rows.csv -m model.json --raw --header --delimiter , {flags}")
    names = [f"probability_{c}" for c in saved_model(oddsmith).get("classes", [])] or [
        "probability"
    ]
    return [(*(float(row[name]) for name in names), row["prediction"]) for row in rows]


def assert_agreement(got, expected):
    """To 1e-12, and in relative terms down to the clamp, so that tiny probabilities count too."""
    found, wanted = (np.array([row[:-1] for row in rows], float) for rows in (got, expected))
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-12, equal_nan=False)
    np.testing.assert_allclose(found, wanted, rtol=1e-10, atol=1e-303)
    assert [row[-1] for row in got] == [row[-1] for row in expected]


def saved_model(oddsmith):
    return json.loads(oddsmith.read("model.json"))
