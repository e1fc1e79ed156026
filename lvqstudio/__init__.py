"""Prototype-based classifiers that you can see into."""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

# Each name is imported on first use, so that starting the application loads only what it needs.
_HOMES = {
    "InputError": "common.errors",
    "Model": "model.model",
    "load_model": "model.model",
    **dict.fromkeys(
        ("MBGLVQ", "GLVQ", "GRLVQ", "GMLVQ", "LGMLVQ", "PrototypeSelector"), "estimators"
    ),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lvqstudio' has no attribute {name!r}")
    return getattr(import_module(f"lvqstudio.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
