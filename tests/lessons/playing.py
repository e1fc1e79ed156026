"""Doing at once what the window does bit by bit."""


def solved(playground):
    if playground.needs_solving:
        problem = playground.problem()
        playground.accept(problem, problem.solve())
    return playground


def played(playground):
    playground.run.finish()
    playground.follow_run()
    return playground.board
