"""The solvers. Each yields its start and then one point for each epoch."""

import math
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.learning.adam import adam
from lvqstudio.learning.objective import Objective, Point
from lvqstudio.learning.settings import Settings, SolverName

Solver = Callable[[Objective, Settings, np.random.Generator], Iterator[Point]]

_WAYPOINTS = 3
# Prototypes need a metric that changes slowly beside them.
_WAYPOINT_STEPS = {"prototypes": 0.05, "metric": 0.02, "omega": 0.005}
_LBFGS_MEMORY = 6


def waypoint(objective: Objective, settings: Settings, rng: np.random.Generator) -> Iterator[Point]:
    """Batch gradient descent with waypoint averaging (Papari, Bunte and Biehl 2011)."""
    space = objective.space
    groups = []
    for kind, share in _WAYPOINT_STEPS.items():
        if members := [segment for segment in space.segments if segment.kind == kind]:
            span = slice(members[0].span.start, members[-1].span.stop)
            groups.append((span, share * math.hypot(*(segment.reach for segment in members))))
    step = settings.step
    point = objective(space.origin)
    recent: deque[Floats] = deque(maxlen=_WAYPOINTS)
    while True:
        yield point
        recent.append(point.vector)
        vector = point.vector.copy()
        for span, length in groups:
            if norm := float(np.linalg.norm(point.gradient[span])):
                vector[span] -= point.gradient[span] / norm * (step * length)
        point = objective(space.constrain(vector))
        if len(recent) == _WAYPOINTS:
            mean = space.constrain(np.mean(recent, axis=0))
            if objective(mean, slope=False).cost < point.cost:
                point, step = objective(mean), step * 2 / 3
            else:
                # The cap keeps a flat cost from growing the step without end.
                step = min(step * 1.1, 10 * settings.step)


def lbfgs(objective: Objective, settings: Settings, rng: np.random.Generator) -> Iterator[Point]:
    """Projected L-BFGS with backtracking.

    SciPy's has no place for our constraints, cannot pause between epochs, and works in double
    precision, where its own bookkeeping outweighs the gradient of a large matrix.
    """
    space = objective.space
    metric = space.per_entry([segment.reach**2 for segment in space.segments])
    point = objective(space.origin)
    memory: deque[tuple[Floats, Floats, float]] = deque(maxlen=_LBFGS_MEMORY)
    idle = 0
    yield point
    while idle < 3:
        direction = _quasi_newton_step(point.gradient, memory, metric, 0.1 * settings.step)
        following = _backtrack(objective, point, direction)
        if following is None:
            if not memory:
                return
            memory.clear()
            continue
        move, change = following.vector - point.vector, following.gradient - point.gradient
        curvature = float(move @ change)
        if curvature > 1e-12:
            memory.append((move, change, curvature))
        idle = idle + 1 if point.cost - following.cost < settings.tolerance else 0
        point = following
        yield point


def _quasi_newton_step(
    gradient: Floats, memory: deque[tuple[Floats, Floats, float]], metric: Floats, first: float
) -> Floats:
    step = -gradient
    if not memory:
        return step * metric * (first / (math.sqrt(step @ (step * metric)) or 1))
    shares = []
    for move, change, curvature in reversed(memory):
        shares.append(float(move @ step) / curvature)
        step -= shares[-1] * change
    _, change, curvature = memory[-1]
    step *= metric
    step *= curvature / float(change @ (change * metric))
    for (move, change, curvature), share in zip(memory, reversed(shares), strict=True):
        step += (share - float(change @ step) / curvature) * move
    return step


def _backtrack(objective: Objective, point: Point, direction: Floats) -> Point | None:
    descent = float(point.gradient @ direction)
    if not descent < 0:
        return None
    for _ in range(10):
        trial = objective(objective.space.constrain(point.vector + direction))
        if trial.cost <= point.cost + 1e-4 * descent:
            return trial
        direction, descent = direction * 0.3, descent * 0.3
    return None


SOLVERS: dict[SolverName, Solver] = {"waypoint": waypoint, "lbfgs": lbfgs, "adam": adam}
