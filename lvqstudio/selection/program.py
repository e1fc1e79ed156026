"""A mixed-integer linear program, and ways to solve it that can be cancelled.

SciPy's solver cannot be interrupted. It gets a second on a thread, which a cancelled caller leaves
to finish. What needs longer runs in a process, which is killed.
"""

import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, fields
from os import _exit
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import csr_array

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.selection.waiting import PROVING, on_thread

QUICK_PIVOTS = 4_000
QUICK_FRACTIONS = 120
QUICK_NODES = 200
THREAD_SECONDS = 1.0


@dataclass(frozen=True)
class Program:
    """Minimise objective · x with floor ≤ x ≤ 1 and A x ≥ bound; A is given entry by entry."""

    objective: Floats
    floor: Floats
    binary: Mask
    rows: Ints
    columns: Ints
    values: Floats
    bound: Floats

    @property
    def matrix(self) -> csr_array:
        shape = len(self.bound), len(self.objective)
        return csr_array((self.values, (self.rows, self.columns)), shape=shape)

    def solve(self, node_limit: int | None = None, deadline: float = np.inf) -> Mask | None:
        """Return the binary variables of a proven optimum, or None."""
        found = milp(
            self.objective,
            integrality=self.binary,
            bounds=Bounds(self.floor, 1),
            constraints=LinearConstraint(self.matrix, self.bound, np.inf),
            options={"mip_rel_gap": 0, "node_limit": node_limit, "time_limit": _left(deadline)},
        )
        return found.x[self.binary] > 0.5 if found.status == 0 else None

    def solve_if_quick(self, deadline: float = np.inf) -> Mask | None:
        """Solve if the relaxation is easy and nearly whole."""
        relaxed = linprog(
            self.objective,
            A_ub=-self.matrix,
            b_ub=-self.bound,
            bounds=np.column_stack([self.floor, np.ones_like(self.floor)]),
            method="highs-ds",
            options={"maxiter": QUICK_PIVOTS, "time_limit": _left(deadline)},
        )
        if relaxed.status != 0:
            return None
        x = relaxed.x[self.binary]
        fractions = np.count_nonzero(np.abs(x - x.round()) > 1e-9)
        if fractions == 0:
            return x > 0.5
        return self.solve(QUICK_NODES, deadline) if fractions <= QUICK_FRACTIONS else None


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.0)


def solve_quickly(program: Program, progress: Progress) -> Mask | None:
    """Return a proven optimum if that takes few steps. The time decides only where they run."""
    deadline = time.monotonic() + THREAD_SECONDS
    optimum = on_thread(lambda: program.solve_if_quick(deadline), progress)
    if optimum is None and _left(deadline) < THREAD_SECONDS / 10:
        return _in_process(program, "quick", progress)
    return optimum


def solve_fully(program: Program, progress: Progress) -> Mask:
    """Return the binary variables of a proven optimum, however long that takes."""
    if (optimum := _in_process(program, "full", progress)) is None:
        raise InputError("The exact solver gave up on this problem; use the search instead.")
    return optimum


def _in_process(program: Program, effort: str, progress: Progress) -> Mask | None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arrays = {field.name: getattr(program, field.name) for field in fields(program)}
        np.savez(folder / "program.npz", **arrays)
        with subprocess.Popen(
            [sys.executable, "-m", __name__, name, effort],
            cwd=Path(__file__).resolve().parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child:
            try:
                on_thread(child.wait, progress)
            finally:
                child.kill()
        if not (folder / "optimum.npy").exists():
            # Ctrl-C in a terminal ends the child too, perhaps before we were asked to cancel.
            progress(PROVING, 0, 0)
            return None
        return np.load(folder / "optimum.npy")


def _serve(folder: Path, effort: str) -> None:
    def solve() -> None:
        try:
            with np.load(folder / "program.npz") as arrays:
                program = Program(**arrays)
            optimum = program.solve_if_quick() if effort == "quick" else program.solve()
            if optimum is not None:
                np.save(folder / "optimum.npy", optimum)
        finally:
            _exit(0)

    threading.Thread(target=solve).start()
    # The pipe closes when the parent dies, and nobody would want the answer then.
    sys.stdin.read()
    _exit(1)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.argv[2])
