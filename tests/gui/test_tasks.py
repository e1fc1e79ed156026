import gc
import threading
import time

from shiboken6 import delete

from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.gui.tasks import Task, wait_for_all_tasks


def endless(progress):
    while True:
        progress("Counting", 1, 2)
        time.sleep(0.002)


def best_so_far(progress):
    try:
        endless(progress)
    except Cancelled:
        return "best"


def test_work_runs_on_a_worker_and_its_result_arrives_on_the_gui_thread(qtbot):
    task, seen = Task(), []
    task.busy_changed.connect(seen.append)
    main = threading.current_thread()
    task.start(
        lambda progress: threading.current_thread(),
        lambda worker: seen.append((worker is main, threading.current_thread() is main)),
    )
    qtbot.waitUntil(lambda: not task.running)
    assert seen == [True, False, (False, True)]


def test_the_newest_work_wins(qtbot):
    task, results = Task(), []
    task.start(best_so_far, results.append, keep_after_cancel=True)
    task.start(lambda progress: "new", results.append)
    qtbot.waitUntil(gc.isenabled)
    assert results == ["new"]


def test_a_result_after_cancel_is_delivered_only_on_request(qtbot):
    task, results = Task(), []
    for keep, expected in [(False, []), (True, ["best"])]:
        task.start(best_so_far, results.append, keep_after_cancel=keep)
        task.cancel()
        assert task.running == keep
        qtbot.waitUntil(gc.isenabled)
        assert results == expected


def test_bad_input_is_a_message_and_a_bug_reaches_the_hook(qtbot):
    def refuse(progress):
        raise InputError("No photos.")

    task = Task()
    with qtbot.waitSignal(task.failed) as failure:
        task.start(refuse, print)
    assert failure.args == ["No photos."]
    with qtbot.captureExceptions() as caught:
        task.start(lambda progress: 1 / 0, print)
        qtbot.waitUntil(lambda: not task.running)
    assert caught[0][0] is ZeroDivisionError


def test_garbage_is_collected_on_the_gui_thread_only(qtbot):
    threads = []

    class Cycle:
        def __del__(self):
            threads.append(threading.current_thread())

    def litter(progress):
        for _ in range(5000):
            cycle = Cycle()
            cycle.itself = cycle
        endless(progress)

    Task().start(litter, print)
    qtbot.waitUntil(lambda: len(threads) > 100)
    assert set(threads) == {threading.current_thread()}


def test_deleting_a_task_or_closing_stops_the_work(qtbot):
    task, results = Task(), []
    task.start(endless, results.append)
    delete(task)
    qtbot.waitUntil(gc.isenabled)
    task = Task()
    task.start(best_so_far, results.append, keep_after_cancel=True)
    wait_for_all_tasks()
    qtbot.wait(30)
    assert not task.running and not results
