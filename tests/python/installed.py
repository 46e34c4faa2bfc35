"""What scripts/check_packaging runs in each fresh environment, given the path of wdbc.csv."""

import importlib.metadata
import importlib.resources
import json
import shutil
import subprocess
import sys
import warnings

import numpy as np

import oddsmith

for place in oddsmith.__file__, shutil.which("oddsmith"):
    assert place.startswith(sys.prefix), place
assert oddsmith.__version__ == importlib.metadata.version("oddsmith")
for name in "py.typed", "_core.pyi":
    assert (importlib.resources.files(oddsmith) / name).is_file(), name

warnings.simplefilter("ignore", oddsmith.Notice)
table = sys.argv[1]
command = ["oddsmith", "fit", table, "-t", "diagnosis", "-p", "M", "--json"]
printed = subprocess.run(command, capture_output=True, check=True).stdout
result = oddsmith.fit(table, "diagnosis", "M")
assert result.to_dict() == json.loads(printed)
assert result.auc > 0.99

# One event in four at x = 0 and three in four at x = 1 make an odds ratio of 9.
model = oddsmith.LogisticRegression(C=np.inf).fit([[0]] * 4 + [[1]] * 4, [0, 0, 0, 1, 0, 1, 1, 1])
assert np.allclose(np.exp(model.coef_), 9)
