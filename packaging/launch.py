"""The packaged application's first code."""

import runpy
import sys

# The exact solver runs as `python -m` in a process of its own, and here this program is Python.
_SOLVER = "lvqstudio.selection.program"

module = "lvqstudio"
if sys.argv[1:3] == ["-m", _SOLVER]:
    module = _SOLVER
    del sys.argv[1:3]
runpy.run_module(module, run_name="__main__")
