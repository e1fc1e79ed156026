"""From a Λ that the user gives to the Ω that training moves."""

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.learning.settings import Settings


def factorise(relevance: Floats, shape: tuple[int, ...], settings: Settings) -> Floats:
    """Return an Ω of the form that the settings allow, with ΩᵀΩ = Λ."""
    if relevance.shape not in (shape, shape[1:]) or not np.isfinite(relevance).all():
        raise InputError(f"The starting Λ must be a {shape[1]}×{shape[2]} matrix of numbers.")
    relevance = np.broadcast_to(relevance, shape)
    values, vectors = np.linalg.eigh(relevance)
    root = vectors * np.sqrt(np.maximum(values, 0))[:, None] @ vectors.transpose(0, 2, 1)
    tolerance = 1e-6 * np.abs(relevance).max()
    if values.max(axis=1).min() <= 0 or np.abs(root @ root - relevance).max() > tolerance:
        raise InputError("The starting Λ must be symmetric and positive semi-definite.")
    root[np.abs(root) < 1e-9 * root.max()] = 0
    if settings.relevance == "diagonal" and (root * (1 - np.eye(shape[1]))).any():
        raise InputError('The starting Λ must be diagonal when relevance is "diagonal".')
    if settings.relevance == "full" and root.min() < 0:
        return np.stack([_non_negative_factor(each) for each in root])
    return root


def _non_negative_factor(root: Floats) -> Floats:
    """Turn a root of Λ until it has no negative entry; every turn of it gives the same Λ."""
    rng = np.random.default_rng(0)
    for _ in range(20):
        for _ in range(300):
            # Aiming at the mirror image of the negative entries arrives sooner than aiming at 0.
            left, _, right = np.linalg.svd(np.abs(root) @ root.T)
            root = left @ right @ root
            if root.min() > -1e-7 * root.max():
                return np.maximum(root, 0)
        # A symmetric root can be a standstill, which a random turn leaves.
        root = np.linalg.qr(rng.standard_normal(root.shape))[0] @ root
    raise InputError('This starting Λ needs negative entries in Ω. Set relevance to "signed".')
