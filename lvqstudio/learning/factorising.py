"""From a Λ that the user gives to the Ω or P that training moves."""

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.learning.settings import Settings


def factorise(relevance: Floats, shape: tuple[int, ...], settings: Settings) -> Floats:
    """Return an Ω of the form that the settings allow, with ΩᵀΩ = Λ."""
    values, vectors = _eigen(spread_over(relevance, shape))
    root = vectors * np.sqrt(values)[:, None] @ vectors.transpose(0, 2, 1)
    root[np.abs(root) < 1e-9 * root.max()] = 0
    if settings.relevance == "diagonal" and (root * (1 - np.eye(shape[1]))).any():
        raise InputError('The starting Λ must be diagonal when relevance is "diagonal".')
    if settings.relevance == "full" and root.min() < 0:
        return np.stack([_non_negative_factor(each) for each in root])
    return root


def main_axes(relevance: Floats, rank: int) -> Floats:
    """Return for each Λ the P of this rank whose PᵀP is nearest, with the longest row first."""
    values, vectors = _eigen(relevance)
    return (vectors * np.sqrt(values)[:, None]).transpose(0, 2, 1)[:, ::-1][:, :rank]


def spread_over(relevance: Floats, shape: tuple[int, ...]) -> Floats:
    """Return one Λ for each owner, given either that or one for all."""
    if relevance.shape not in (shape, shape[1:]) or not np.isfinite(relevance).all():
        raise InputError(f"The starting Λ must be {'×'.join(map(str, shape[1:]))} numbers.")
    return np.broadcast_to(relevance, shape)


def _eigen(relevance: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(relevance)
    tolerance = 1e-6 * np.abs(relevance).max()
    skew = np.abs(relevance - relevance.transpose(0, 2, 1)).max()
    if values.max(axis=1).min() <= 0 or max(skew, -values.min()) > tolerance:
        raise InputError("The starting Λ must be symmetric and positive semi-definite.")
    return np.maximum(values, 0), vectors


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
