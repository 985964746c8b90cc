"""Asks the model whether one text follows from another."""

import os
import threading
import time
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from qualitygate.errors import GateError
from qualitygate.judges.local import layout, unavailable
from qualitygate.judges.local.weights import ModelFiles, find_files

_START, _SEPARATOR, _UNKNOWN = 1, 2, 3
_MOST_THREADS = 8
_SECONDS_BEFORE_RETRY = 300


class Reading(NamedTuple):
    support: float
    """The log odds that the claim follows from the evidence."""
    conflict: float
    """The log odds that the evidence contradicts it."""


class Entailment:
    def __init__(self, found: ModelFiles) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(found.prepared))
        graph = files(__package__).joinpath("deberta.onnx").read_bytes()
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception:  # ONNX Runtime's errors share no base
            raise GateError(f"the local model did not load; remove {found.prepared} to have it prepared anew") from None
        self._tokenizer = Tokenizer.from_file(found.tokenizer).compile()
        # Rows are read as they are needed: the whole table is a third of the model.
        published: Any = safe_open(found.weights, framework="numpy")
        self._words = published.get_slice("deberta.embeddings.word_embeddings.weight")
        self.read = lru_cache(maxsize=4096)(self._read)

    def tokens(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(
            text.encode(errors="replace").decode(), add_special_tokens=False, truncation=None
        )
        # A source that spells out the model's own separator must not be able to end the evidence.
        return [max(token, _UNKNOWN) for token in encoding.ids]

    def _read(self, evidence: str, claim: str) -> Reading | None:
        """None where the two do not fit the model's window. One pair at a time, so that none sways another."""
        tokens = [_START, *self.tokens(evidence), _SEPARATOR, *self.tokens(claim), _SEPARATOR]
        if len(tokens) > layout.WINDOW:
            return None
        rows = layout.position_rows(len(tokens))
        inputs = {
            "embeddings": np.concatenate([self._words[token : token + 1] for token in tokens], dtype=np.float32),
            "rows": rows - rows.min(),
            "first_row": np.array([rows.min()], dtype=np.int64),
            "end_row": np.array([rows.max() + 1], dtype=np.int64),
        }
        follows, neutral, contradicts = self._session.run(None, inputs)[0][0]
        return Reading(
            float(follows - np.logaddexp(neutral, contradicts)), float(contradicts - np.logaddexp(follows, neutral))
        )


def thread_count() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


_lock = threading.Lock()
_loaded: dict[Path | None, Entailment] = {}
_failed: dict[Path | None, tuple[float, str]] = {}


def load_model(folder: Path | None = None) -> Entailment:
    """Once for each process. A failure is remembered for a while, so that a batch waits for the network once."""
    if reason := unavailable():
        raise GateError(reason)
    with _lock:
        if folder not in _loaded:
            if folder in _failed and time.monotonic() < _failed[folder][0]:
                raise GateError(_failed[folder][1])
            try:
                _loaded[folder] = Entailment(find_files(folder))
            except GateError as error:
                _failed[folder] = (time.monotonic() + _SECONDS_BEFORE_RETRY, str(error))
                raise
        return _loaded[folder]
