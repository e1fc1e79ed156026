"""Finding, making and installing the one ONNX file that the deep block runs from."""

import hashlib
import importlib.util
import io
import os
import shutil
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import lru_cache
from pathlib import Path
from typing import Any

from lvqstudio.common.errors import InputError
from lvqstudio.common.files import atomic_write, state_folder
from lvqstudio.common.progress import Progress, no_progress

HUB_MODEL = "facebook/dinov2-small"
FILE_NAME = "dinov2-small.onnx"
INPUT_SIDE = 224
TOKEN_WIDTH = 384
IDENTITY_KEY = "lvqstudio.weights"
_HOW = (
    'Run "lvqstudio weights" once (it needs the extra lvqstudio[deep] and downloads about 90 MB), '
    f"or bring the file {FILE_NAME} from a machine that has it."
)
_loading = threading.Lock()


class MissingWeights(InputError):
    """The deep block's weights are not on this machine."""


def weights_path() -> Path | None:
    """Return the ONNX file: named by LVQSTUDIO_WEIGHTS, installed, or beside the application."""
    places = [state_folder() / FILE_NAME]
    if named := os.environ.get("LVQSTUDIO_WEIGHTS"):
        places[:0] = [Path(named), Path(named) / FILE_NAME]
    if getattr(sys, "frozen", False):
        places.append(Path(sys.executable).with_name(FILE_NAME))
    return next((place for place in places if place.is_file()), None)


def network() -> Any:
    """Return the onnxruntime session of the installed weights."""
    path = weights_path()
    if path is None:
        raise MissingWeights(f"The deep features need the DINOv2-small weights. {_HOW}")
    status = path.stat()
    with _loading:
        return _remembered_network(path, status.st_mtime_ns, status.st_size)


def installed_identity() -> str | None:
    """Return a hash of the installed network's parameters, the same on every machine."""
    return _identity(network()) if weights_path() else None


def require_weights(needed: str | None) -> str:
    """Return the installed weights' identity, which must be `needed` if that is given."""
    installed = _identity(network())
    if needed not in (None, installed):
        raise MissingWeights(
            f"This model needs the deep weights {needed}, but {weights_path()} holds {installed}. "
            f"Bring the file {FILE_NAME} from the machine that trained it."
        )
    return installed


def install_weights(file: Path) -> Path:
    """Check an ONNX file made by `make_weights`, copy it to where it is found and say where."""
    _open_network(file)
    with file.open("rb") as source:
        return _install(source)


def can_make_weights() -> bool:
    """Tell whether the optional extra `deep` is installed."""
    return all(importlib.util.find_spec(name) for name in ("torch", "transformers", "onnx"))


def make_weights(source: str | Path = HUB_MODEL, progress: Progress = no_progress) -> Path:
    """Make and install the ONNX file from a model on the hub or in a folder, and say where."""
    if not can_make_weights():
        raise MissingWeights(
            'Making the deep weights needs an extra: pip install "lvqstudio[deep]". '
            f"Or bring the file {FILE_NAME} from a machine that has it."
        )
    model = _while_reporting("Fetching DINOv2-small", progress, lambda: _load_model(source))
    graph = _while_reporting("Converting DINOv2-small", progress, lambda: _export(model))
    return _install(io.BytesIO(graph))


def _install(source: io.BufferedIOBase) -> Path:
    target = state_folder() / FILE_NAME
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {target.parent}: {error.strerror}.") from error
    with atomic_write(target) as file:
        shutil.copyfileobj(source, file)
        # Windows cannot replace an open file, and the source may be the target itself.
        source.close()
    return target


def _identity(session: Any) -> str:
    return session.get_modelmeta().custom_metadata_map.get(IDENTITY_KEY, "")


@lru_cache(maxsize=1)
def _remembered_network(path: Path, *_status: int) -> Any:
    return _open_network(path)


def _open_network(path: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Each photo has a thread of its own already.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    refusal = MissingWeights(f"{path} is not an intact file of deep weights. {_HOW}")
    try:
        session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        raise refusal from error
    if not _identity(session):
        raise refusal
    return session


def _while_reporting(stage: str, progress: Progress, work: Callable[[], Any]) -> Any:
    """Run work that cannot be interrupted in a thread that cancelling simply leaves behind."""
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    progress(stage, 0, 0)
    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.1).done:
        progress(stage, 0, 0)
    return outcome.result()


def _load_model(source: str | Path) -> Any:
    from transformers import Dinov2Model

    try:
        model, report = Dinov2Model.from_pretrained(
            source, use_safetensors=True, attn_implementation="eager", output_loading_info=True
        )
    except Exception as error:  # The hub, its HTTP client and safetensors each have their own.
        raise InputError(
            f"Cannot load DINOv2-small from {source}. Check the connection, or name a folder "
            "that holds its config.json and model.safetensors."
        ) from error
    if report["missing_keys"] or model.config.hidden_size != TOKEN_WIDTH:
        raise InputError(f"{source} holds another network than DINOv2-small.")
    return model.eval()


def _export(model: Any) -> bytes:
    import onnx
    import torch

    # Exporters differ in the bytes they write, and libraries in how they name parameters.
    tensors = (tensor.detach().numpy().astype("<f4").tobytes() for tensor in model.parameters())
    hashes = sorted(hashlib.sha256(tensor).digest() for tensor in tensors)
    identity = f"dinov2-small-{hashlib.sha256(b''.join(hashes)).hexdigest()[:16]}"

    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            model,
            (torch.zeros(1, 3, INPUT_SIDE, INPUT_SIDE),),
            buffer,
            input_names=["pixels"],
            output_names=["tokens", "pooled"],
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(graph, {IDENTITY_KEY: identity})
    return graph.SerializeToString()
