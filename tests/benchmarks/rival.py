"""One timed GMLVQ fit by another library; `training` runs this file in that library's Python.

python rival.py sklvq|prosemble SPLIT.npz ITERATIONS
"""

import json
import sys
import time

import numpy as np


def ready_sklvq(X, y, iterations):
    from sklvq import GMLVQ

    options = {"options": {"maxiter": iterations}}
    return GMLVQ(solver_type="lbfgs", solver_params=options, random_state=0), X, y


def ready_prosemble(X, y, iterations):
    import jax.numpy as jnp
    from prosemble.models import GMLVQ

    model = GMLVQ(max_iter=iterations, prototypes_initializer="class_mean", random_seed=0)
    X, y = jnp.asarray(X), jnp.asarray(y)
    # The first fit compiles, and is not timed.
    np.asarray(model.fit(X, y).prototypes_)
    return model, X, y


def main(library, path, iterations):
    split = np.load(path)
    prepare = {"sklvq": ready_sklvq, "prosemble": ready_prosemble}[library]
    model, X, y = prepare(split["X"], split["y"], int(iterations))
    start, cpu = time.perf_counter(), time.process_time()
    # Reading the prototypes waits for JAX, which computes in the background.
    np.asarray(model.fit(X, y).prototypes_)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    accuracy = float(np.mean(np.asarray(model.predict(split["X_test"])) == split["y_test"]))
    print(json.dumps({"seconds": seconds, "cpu": cpu, "accuracy": accuracy}))


if __name__ == "__main__":
    main(*sys.argv[1:])
