"""Running independent jobs on all cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

import numpy as np  # noqa: F401  The controller finds only the libraries that are loaded.
from threadpoolctl import ThreadpoolController

from lvqstudio.common.errors import Cancelled
from lvqstudio.common.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _OneBlasThread:
    """Keeps matrix products on the calling thread for as long as anyone is inside.

    Their own threads would fight our jobs for the cores, and would round differently.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = _controller().limit(limits=1, user_api="blas")
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


_controller = cache(ThreadpoolController)
one_blas_thread = _OneBlasThread()


def map_on_all_cores(
    job: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    """Yield `job(item)` in order, never running more than a few jobs ahead of the consumer."""
    cores = core_count()
    pending: deque[Future[Result]] = deque()
    with one_blas_thread, ThreadPoolExecutor(cores) as pool:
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


def run_together(
    jobs: Sequence[Callable[[Progress], Result]], stage: str, progress: Progress
) -> list[Result]:
    """Run a few long jobs on all cores, reporting them as one stage. One failure stops all."""
    shares = [0.0] * len(jobs)
    stopped = threading.Event()

    def run(index: int) -> Result:
        def report(_: str, done: int, total: int) -> None:
            if stopped.is_set():
                raise Cancelled
            shares[index] = max(shares[index], min(done / total, 0.99) if total else 0)

        report(stage, 0, 0)
        result = jobs[index](report)
        shares[index] = 1.0
        return result

    with one_blas_thread, ThreadPoolExecutor(core_count()) as pool:
        futures = [pool.submit(run, index) for index in range(len(jobs))]
        try:
            while True:
                done, pending = wait(futures, timeout=0.05, return_when=FIRST_EXCEPTION)
                progress(stage, round(100 * sum(shares)), 100 * len(jobs))
                results = [future.result() for future in futures if future in done]
                if not pending:
                    return results
        finally:
            stopped.set()
