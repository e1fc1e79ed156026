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
    point, memory, idle = objective(space.origin), _Memory(metric), 0
    yield point
    while idle < 3:
        direction = memory.step(point.gradient, first_length=0.1 * settings.step)
        following = _backtrack(objective, point, direction)
        if following is None:
            if not memory.count:
                return
            memory = _Memory(metric)
            continue
        memory.add(following.vector - point.vector, following.gradient - point.gradient)
        idle = idle + 1 if point.cost - following.cost < settings.tolerance else 0
        point = following
        yield point


class _Memory:
    """The last moves S and changes of gradient Y, as in Byrd, Nocedal and Schnabel (1994)."""

    def __init__(self, metric: Floats) -> None:
        self.count = 0
        self._metric = metric
        self._scale = 1.0
        self._moves, self._changes = np.zeros((2, _LBFGS_MEMORY, len(metric)), metric.dtype)
        self._curvatures = np.zeros(_LBFGS_MEMORY, metric.dtype)
        # The inverse of that part of SYᵀ in which no move is newer than its change.
        self._inverse = np.zeros((_LBFGS_MEMORY, _LBFGS_MEMORY), metric.dtype)

    def add(self, move: Floats, change: Floats) -> None:
        curvature = float(move @ change)
        if curvature <= 1e-12:
            return
        oldest, inverse = self.count % _LBFGS_MEMORY, self._inverse
        inverse[oldest] = 0
        inverse[:, oldest] = inverse @ (self._moves @ change) / -curvature
        inverse[oldest, oldest] = 1 / curvature
        self._moves[oldest], self._changes[oldest] = move, change
        self._curvatures[oldest] = curvature
        self._scale = curvature / float(change @ (change * self._metric))
        self.count += 1

    def step(self, gradient: Floats, first_length: float) -> Floats:
        if not self.count:
            step = gradient * self._metric
            return step * (-first_length / (math.sqrt(step @ gradient) or 1))
        shares = self._inverse @ (self._moves @ gradient)
        step = shares @ self._changes
        step -= gradient
        step *= self._metric
        step *= self._scale
        step -= (self._curvatures * shares + self._changes @ step) @ self._inverse @ self._moves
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
