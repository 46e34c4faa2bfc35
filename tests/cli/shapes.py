"""Simulated tables whose curves and pairs are known."""

import numpy as np


def outcomes(random, z):
    return (random.random(len(z)) < 1 / (1 + np.exp(-z))).astype(int)


def curves(rows=4000, seed=0):
    """A wave, a line, a step, and a number and levels that say nothing."""
    random = np.random.default_rng(seed)
    wave, line, step, noise = random.uniform(-2, 2, (4, rows)).round(3)
    z = np.sin(2 * wave) + 0.7 * line + 1.5 * (step > 0.5) - 0.5
    table = {"wave": wave, "line": line, "step": step, "noise": noise}
    return table | {"kind": random.choice([*"abcd"], rows), "y": outcomes(random, z)}


def crossed(rows=3000, seed=0):
    """Each kind of pair: two numbers, a number with levels or a flag, and two columns of levels.
    Along `a` the risk rises in some rows and falls in others."""
    random = np.random.default_rng(seed)
    a, b, c, d = random.normal(size=(4, rows)).round(2)
    g, h = random.choice(["north", "south", "east"], rows), random.choice(["x", "y"], rows)
    flag = random.integers(0, 2, rows)
    z = 0.6 * a + a * b + np.where(g == "east", -1.2, 0.8) * c + 1.5 * (flag - 0.5) * d
    z += 2 * ((g == "north") == (h == "x")) - 1
    c[random.random(rows) < 0.05] = np.nan
    table = {"a": a, "b": b, "c": c, "d": d, "g": g, "h": h, "flag": flag}
    return table | {"y": outcomes(random, z)}


def by_column(entries):
    return {entry["column"]: entry for entry in entries}


def pairs_of(result):
    return {frozenset(axis["column"] for axis in pair["axes"]) for pair in result["pairs"]}


def logits(oddsmith, table, model="model.json"):
    oddsmith.write("rows.csv", table)
    return np.array(
        [float(r["logit"]) for r in oddsmith.rows(f"predict rows.csv -m {model} --logit")]
    )
