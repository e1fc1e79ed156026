"""Running independent jobs on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_on_all_cores(job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `job(item)` in order, never running more than a few jobs ahead of the consumer."""
    cores = core_count()
    pending: deque[Future[Result]] = deque()
    # Matrix products that start threads of their own would fight the jobs for the cores.
    with threadpool_limits(1, user_api="blas"), ThreadPoolExecutor(cores) as pool:
        try:
            for item in items:
                pending.append(pool.submit(job, item))
                if len(pending) > 3 * cores:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
