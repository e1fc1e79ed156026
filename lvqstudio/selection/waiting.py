"""Staying cancellable during a step that reports no progress of its own."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from lvqstudio.common.progress import Progress

Result = TypeVar("Result")

PROVING = "Proving the best set"


def on_thread(job: Callable[[], Result], progress: Progress) -> Result:
    """Return the result of a job; if `progress` cancels, the job is left to finish unheard."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(job)
    pool.shutdown(wait=False)
    while not wait([future], timeout=0.03).done:
        progress(PROVING, 0, 0)
    return future.result()
