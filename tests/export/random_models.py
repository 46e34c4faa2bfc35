"""Seeded models with every kind of effect and awkward text, and rows to score with them."""

import json
import random
from dataclasses import dataclass

NAMES = [
    *("select", "order", "int", "double", "NAN", "linux", "class", "true", "t", "s", "z", "row"),
    *('say "hi"', "it's", "back\\slash", "ends\\", "*/ x /*", "-- gone", "a;b", "`tick`", "100%"),
    *("größe", "年齢", "收入", "😀", "2nd", "a b", "a_b", "a-b", "a.b", "??/", "%s%n", "@", "_0"),
    *("two\nlines", "x\u202ey", "$1", "?", "=1+1", "é" * 40),
]
LEVELS = [
    *("Rome", "rome", "O'Hare", 'a "b"', "c:\\dir\\", "\\'", "*/", "/*", "'); DROP TABLE t; --"),
    *("São Paulo", "東京", "😀", "a,b", "two\nlines", "??=", "%s", "${env:HOME}", "\\u0041", "é1"),
    *("tab\t7", "NULL value", "0", "7", "-1.5", "@x", "{}", "\\%", "x" * 300),
]
MISSING = "(missing)"


@dataclass
class Case:
    """`rows` holds a list for each column, in which None is a gap."""

    model: dict
    rows: dict
    table: str = "data"
    result_names: list | None = None  # as the last target to run it gave them

    @property
    def is_text(self):
        columns = self.model["columns"]
        known = zip(columns["name"], columns["levels"], strict=True)
        kinds = {name: levels is not None for name, levels in known}
        return {
            name: kinds.get(name, any(isinstance(cell, str) for cell in cells))
            for name, cells in self.rows.items()
        }

    @property
    def count(self):
        return len(next(iter(self.rows.values())))

    def save(self, oddsmith):
        oddsmith.write("model.json", json.dumps(self.model))
        self.write_rows(oddsmith)

    def write_rows(self, oddsmith):
        """With a counter, since a lone empty cell would be an empty line."""
        oddsmith.write("rows.csv", {"row number": range(self.count), **self.rows})


class Builder:
    def __init__(self, **top):
        self.columns = {"name": [], "had_gaps": [], "fill": [], "levels": []}
        self.effects = {"kind": [], "of": [], "points": [], "reference": []}
        self.widths = []
        self.top = top

    def column(self, name, fill=None, levels=None):
        gaps = MISSING in levels if levels else fill is not None
        for key, value in zip(self.columns, (name, gaps, fill, levels), strict=True):
            self.columns[key].append(value)
        return len(self.columns["name"]) - 1

    def effect(self, kind, of, points=None):
        for key, value in zip(self.effects, (kind, of, points, None), strict=True):
            self.effects[key].append(value)
        if kind == "product":
            self.widths.append(self.widths[of[0]] * self.widths[of[1]])
        elif kind == "levels":
            self.widths.append(len(self.columns["levels"][of]))
        else:
            self.widths.append(1 if points is None else len(points) + (1 if kind == "bins" else -1))
        return len(self.widths) - 1

    def model(self, weight):
        estimates = [weight() for _ in range(1 + sum(self.widths))]
        return {
            **{"format": "oddsmith", "version": 1, "target": "y", "positive": "1", "negative": "0"},
            **{"trials": None, "threshold": 0.5, "na": [], "training": None, "offset": None},
            "columns": self.columns,
            "effects": self.effects,
            "terms": {"listed": [True] * len(estimates), "estimate": estimates},
            **self.top,
        }


def add_text(builder, chance, name, count):
    levels = chance.sample(LEVELS, chance.randint(1, 6)) + [MISSING] * chance.randint(0, 1)
    builder.effect("levels", builder.column(name, levels=levels))
    return chance.choices([*levels, *levels, "never seen", "Rom", None, "", "NA"], k=count)


def add_number(builder, chance, name, kind, count):
    low = -0.9 if kind == "log1p" else -3
    points = sorted(chance.uniform(low, 3) for _ in range(chance.randint(3, 7)))
    column = builder.column(name, fill=chance.uniform(low, 3))
    builder.effect(kind, column, points if kind in ("spline", "bins") else None)
    if chance.random() < 0.5:
        builder.effect("gap", column)
    special = [*points, None, None, 0.0, 2.0, 1e-13, *map(float, builder.top["na"][1:])]
    return [
        chance.choice(special) if chance.random() < 0.3 else chance.uniform(low, 4)
        for _ in range(count)
    ]


def random_case(seed, kinds=("number", "log1p", "spline", "bins", "levels"), count=120, products=8):
    """The first column, or else the offset, takes some scores past ±1000."""
    chance = random.Random(seed)
    positive, negative = chance.sample([v for v in LEVELS if v != "rome"], 2)
    na = ["NA", "-999", "99"] if seed % 3 == 2 else []
    builder = Builder(positive=positive, negative=negative, threshold=chance.random(), na=na)
    kinds = [*kinds, *chance.choices(kinds, k=6)]
    *names, last = chance.sample(NAMES, len(kinds) + 1)
    rows = {}
    for name, kind in zip(names, kinds, strict=True):
        if kind == "levels":
            rows[name] = add_text(builder, chance, name, count)
        else:
            rows[name] = add_number(builder, chance, name, kind, count)
    plain = range(len(builder.widths))
    for _ in range(products):
        builder.effect("product", chance.choices(plain, k=2))
    if "number" in kinds:
        column = builder.column(last, fill=0.0)
        rows[last] = [1e4, -1e4, 1200.0, -1200.0, 740.0, -740.0, *[0.25] * (count - 6)]
        if seed % 2:
            builder.top["offset"] = column
        else:
            builder.effect("number", column)
    model = builder.model(lambda: chance.gauss(0, 0.2) if chance.random() < 0.85 else 0)
    if "number" in kinds and not seed % 2:
        model["terms"]["estimate"][-1] = 1
    return Case(model, rows, table=chance.choice(NAMES))


def wide_case(columns, count=5):
    chance = random.Random(columns)
    builder = Builder()
    for j in range(columns):
        builder.effect("number", builder.column(f"x{j}", fill=0.5))
    cells = [None, 1.0, -2.0, 0.25]
    rows = {name: chance.choices(cells, k=count) for name in builder.columns["name"]}
    return Case(builder.model(lambda: chance.gauss(0, 0.02)), rows)


def many_levels_case(levels, count=60):
    chance = random.Random(levels)
    builder = Builder()
    shops = [f"shop {k}" for k in range(levels)]
    shop = builder.effect("levels", builder.column("shop", levels=shops))
    size = builder.effect("bins", builder.column("size", fill=1.0), list(range(300)))
    kind = builder.effect("levels", builder.column("kind", levels=["a", "b"]))
    builder.effect("product", [kind, shop])
    builder.effect("product", [size, kind])
    rows = {
        "shop": [shops[0], shops[-1], "shop", *chance.choices(shops, k=count - 3)],
        "size": [chance.uniform(-9, 309) for _ in range(count)],
        "kind": chance.choices("abc", k=count),
    }
    return Case(builder.model(lambda: chance.gauss(0, 1)), rows)


def with_classes(case, family, labels, spread=0.2):
    """The case with a model of that family, whose first score keeps the estimates that it had."""
    chance = random.Random(len(labels))
    model = case.model
    for key in ("positive", "negative", "trials", "threshold"):
        del model[key]
    model.update(version=2, family=family, classes=list(labels))
    listed, first = model["terms"]["listed"], model["terms"]["estimate"]
    if family == "ordinal":
        first[0] = 0
        model["cutpoints"] = {"estimate": sorted(chance.gauss(0, 1.5) for _ in labels[1:])}
        return case
    others = [
        [chance.gauss(0, spread) if chance.random() < 0.85 else 0 for _ in first]
        for _ in labels[1:]
    ]
    by_class = [{"listed": listed, "estimate": own} for own in (first, *others)]
    model.update(reference=0, terms={"listed": listed}, by_class=by_class)
    return case
