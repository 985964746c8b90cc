"""Turns the published weights into the tensors that the graph takes."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from qualitygate.judges.local import layout

Tensor: TypeAlias = NDArray[Any]

PREPARED_VERSION = 1

# Processors without VNNI add products in pairs in 16 bits. Seven-bit weights cannot overflow that.
_LARGEST_WEIGHT = 63


def prepare(published: Path) -> Iterator[tuple[str, Tensor]]:
    with safe_open(published, framework="numpy") as file:
        yield from _tensors(_Published(file))


class _Published:
    def __init__(self, file: Any) -> None:
        self._file = file

    def tensor(self, name: str) -> Tensor:
        return np.asarray(self._file.get_tensor(name), dtype=np.float32)

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")


def _tensors(published: _Published) -> Iterator[tuple[str, Tensor]]:
    yield from _exact("embedding_norm", *published.pair("deberta.embeddings.LayerNorm"))
    yield from _exact("pooler", *published.pair("pooler.dense"))
    yield from _exact("classifier", *published.pair("classifier"))

    positions = published.tensor("deberta.encoder.rel_embeddings.weight")
    gain, shift = published.pair("deberta.encoder.LayerNorm")
    positions = positions - positions.mean(axis=1, keepdims=True)
    positions = positions / np.sqrt(positions.var(axis=1, keepdims=True) + layout.EPSILON) * gain + shift

    for layer in range(layout.LAYERS):
        at = f"deberta.encoder.layer.{layer}"
        # Each of the three attention terms has one query in it, so the query carries their common scale.
        query = [part / math.sqrt(3 * layout.HEAD_SIZE) for part in published.pair(f"{at}.attention.self.query_proj")]
        key = published.pair(f"{at}.attention.self.key_proj")
        for name, (weight, bias) in (("query", query), ("key", key)):
            yield from _rounded(f"{layer}.{name}", weight, bias)
            yield (
                f"{layer}.position_{name}",
                (positions @ weight.T + bias).T.reshape(layout.HEADS, layout.HEAD_SIZE, -1),
            )
        yield from _rounded(f"{layer}.value", *published.pair(f"{at}.attention.self.value_proj"))
        yield from _rounded(f"{layer}.mix", *published.pair(f"{at}.attention.output.dense"))
        yield from _exact(f"{layer}.attention_norm", *published.pair(f"{at}.attention.output.LayerNorm"))
        yield from _rounded(f"{layer}.widen", *published.pair(f"{at}.intermediate.dense"))
        yield from _rounded(f"{layer}.narrow", *published.pair(f"{at}.output.dense"))
        yield from _exact(f"{layer}.output_norm", *published.pair(f"{at}.output.LayerNorm"))


def _exact(name: str, weight: Tensor, bias: Tensor) -> Iterator[tuple[str, Tensor]]:
    yield f"{name}.weight", weight
    yield f"{name}.bias", bias


def _rounded(name: str, weight: Tensor, bias: Tensor) -> Iterator[tuple[str, Tensor]]:
    turned = (weight.reshape(-1, layout.ROTATION_SIZE) @ layout.rotation()).reshape(weight.shape)
    scale = np.maximum(abs(turned).max(axis=1), 1e-12) / _LARGEST_WEIGHT
    yield from _exact(name, np.rint(turned / scale[:, None]).astype(np.int8).T, bias)
    yield f"{name}.scale", scale
