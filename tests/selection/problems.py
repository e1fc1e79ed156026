"""Problems, and slow but plain answers to them, for the tests and the benchmark."""

import numpy as np

from lvqstudio.selection import euclidean_columns


def blobs(rng, size, classes, dimensions):
    """Synthetic overlapping classes of two clouds each."""
    labels = np.arange(size) % classes
    centres = 1.5 * rng.normal(size=(classes, 2, dimensions))
    return centres[labels, rng.integers(2, size=size)] + rng.normal(size=(size, dimensions)), labels


def distance_matrix(X):
    return euclidean_columns(np.reshape(X, (len(X), -1)))(np.arange(len(X)))


def standardised_table(shared_data, name):
    cells = np.loadtxt(shared_data / "tables" / f"{name}.csv", str, delimiter=",", skiprows=1)
    X = cells[:, 1:].astype(float)
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    return (X - X.mean(axis=0)) / spread, np.unique(cells[:, 0], return_inverse=True)[1]


def greedy_cover_loss(columns, labels, epsilon, cost):
    """Bien and Tibshirani's rule: add the ball that lowers the loss most, while one does."""
    inside = columns(np.arange(len(labels))) <= epsilon
    covers = inside & (labels[:, None] == labels)
    gains = covers.sum(axis=0) - (inside & ~covers).sum(axis=0) - cost
    loss, uncovered = len(labels), np.ones(len(labels), dtype=bool)
    while gains.max() > 0:
        loss -= gains.max()
        newly = uncovered & covers[:, gains.argmax()]
        gains = gains - covers[newly].sum(axis=0)
        uncovered &= ~newly
    return loss
