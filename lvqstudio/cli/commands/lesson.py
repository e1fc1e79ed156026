"""`lvqstudio lesson`."""

from argparse import ArgumentParser, Namespace

from lvqstudio.lessons.files import find_lesson, read_lesson, shipped_lessons


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "lesson", metavar="NAME | FILE", nargs="?", help="without one, the window lists them all"
    )
    parser.add_argument("--list", action="store_true", help="print one lesson a line, name first")


def run(arguments: Namespace) -> int:
    if arguments.list:
        for name, path in shipped_lessons().items():
            print(f"{name:<20} {read_lesson(path).title}")
        return 0
    lesson = find_lesson(arguments.lesson) if arguments.lesson else None
    if lesson:
        # A malformed file is reported here, before any window opens.
        read_lesson(lesson)
    from lvqstudio.gui.application import run_window

    return run_window(lesson=lesson or "")
