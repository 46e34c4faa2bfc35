"""Prints the public names of the package on PYTHONPATH, each with its parameters, as JSON."""

import ast
import inspect
import json
from pathlib import Path

import oddsmith


def parameters(value):
    """Each as "KIND name", and "=default" if it has one."""
    if not inspect.isfunction(value):
        return []
    return [
        f"{p.kind.name} {p.name}" + ("" if p.default is p.empty else f"={p.default!r}")
        for p in inspect.signature(value).parameters.values()
    ]


def is_ours(value):
    return getattr(value, "__module__", "").startswith("oddsmith")


def is_public(name):
    return not name.startswith("_") or name == "__init__"


names = {name: getattr(oddsmith, name) for name in [*oddsmith.__all__, "__version__"]}
names |= {f"metrics.{name}": getattr(oddsmith.metrics, name) for name in oddsmith.metrics.__all__}
for name, value in list(names.items()):
    for base in reversed(value.__mro__) if inspect.isclass(value) else []:
        if is_ours(base):
            names |= {f"{name}.{key}": item for key, item in vars(base).items() if is_public(key)}
found = {name: parameters(value) for name, value in names.items()}

# These need PySpark to be imported, so they are read instead. tests/spark calls them.
for file in ("__init__.py", "ml.py"):
    module = "spark" if file == "__init__.py" else "spark.ml"
    for node in ast.parse((Path(oddsmith.__file__).with_name("spark") / file).read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and module == "spark":
            found |= {f"spark.{a.asname or a.name}": [] for a in node.names}
        elif isinstance(node, ast.ClassDef) and is_public(node.name):
            methods = [m.name for m in node.body if isinstance(m, ast.FunctionDef)]
            found[f"{module}.{node.name}"] = []
            found |= {f"{module}.{node.name}.{m}": [] for m in methods if is_public(m)}

print(json.dumps(found))
