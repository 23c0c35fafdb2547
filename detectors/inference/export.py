"""Turns published BERT-style weights into int8 ONNX graphs, without PyTorch.

Activations are scaled token by token. ONNX Runtime's own dynamic quantisation takes one scale for a whole batch:
a few huge activations then flatten all the rest, and a sentence's vector depends on its neighbours in the batch.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from detectors.inference.arrays import Floats
from detectors.inference.models import HEADS, WIDTH, BaseModel

# Seven bits: with eight, sums of products overflow on processors that lack VNNI.
WEIGHT_LEVELS = 63
RUNTIME_DOMAIN = "com.microsoft"


def write_layers(
    path: Path, model: BaseModel, layers: range, changes: Mapping[str, Floats], first_token_only: bool
) -> None:
    """Write `layers` as a graph from `states` and `mask` to new states. `changes` are added to the named weights."""
    graph = _Graph(model, changes)
    states = "states"
    for layer in layers:
        states = graph.layer(states, f"encoder.layer.{layer}.", first_token_only and layer == layers[-1])
    inputs = [
        helper.make_tensor_value_info("states", TensorProto.FLOAT, ["batch", "length", WIDTH]),
        helper.make_tensor_value_info("mask", TensorProto.INT32, ["batch", "length"]),
    ]
    outputs = [helper.make_tensor_value_info(states, TensorProto.FLOAT, None)]
    onnx_model = helper.make_model(
        helper.make_graph(graph.nodes, model.name, inputs, outputs, graph.constants),
        ir_version=9,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_DOMAIN, 1)],
    )
    path.write_bytes(onnx_model.SerializeToString())


def write_word_vectors(path: Path, model: BaseModel) -> None:
    """Write the vocabulary's vectors for memory mapping, so that a worker holds only the words it meets."""
    with safe_open(model.file("model.safetensors"), "np") as weights:
        table = weights.get_slice(f"{model.weight_prefix}embeddings.word_embeddings.weight")
        count = table.get_shape()[0]
        with path.open("wb") as file:
            for start in range(0, count, 20_000):
                file.write(table[start : min(start + 20_000, count)].astype(np.float16).tobytes())


def write_input_weights(path: Path, model: BaseModel) -> None:
    positions = published(model, "embeddings.position_embeddings.weight")[model.first_position :]
    np.savez(
        path,
        positions=positions + published(model, "embeddings.token_type_embeddings.weight")[0],
        scale=published(model, "embeddings.LayerNorm.weight"),
        shift=published(model, "embeddings.LayerNorm.bias"),
    )


def write_pooling_weights(path: Path, model: BaseModel) -> None:
    with safe_open(model.file("2_Dense/model.safetensors"), "np") as dense:
        np.savez(path, weight=dense.get_tensor("linear.weight"), bias=dense.get_tensor("linear.bias"))


def published(model: BaseModel, name: str) -> Floats:
    with safe_open(model.file("model.safetensors"), "np") as weights:
        return np.asarray(weights.get_tensor(model.weight_prefix + name), np.float32)


class _Graph:
    def __init__(self, model: BaseModel, changes: Mapping[str, Floats]) -> None:
        self.model, self.changes = model, changes
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.file = safe_open(model.file("model.safetensors"), "np")

    def layer(self, states: str, prefix: str, first_token_only: bool) -> str:
        whole = self.quantised(states)
        if first_token_only:
            states = self.node("Slice", states, *(self.constant(np.array([n])) for n in (0, 1, 1)))
        asking = self.quantised(states) if first_token_only else whole
        names = [f"{prefix}attention.self.{part}" for part in ("query", "key", "value")]
        projected = [self.product(rows, name) for rows, name in zip((asking, whole, whole), names, strict=True)]
        bias = self.constant(np.concatenate([self.weight(f"{name}.bias") for name in names]))
        attended = self.node("MultiHeadAttention", *projected, bias, "mask", domain=RUNTIME_DOMAIN, num_heads=HEADS)
        states = self.residual(attended, states, f"{prefix}attention.output")
        widened = self.product(self.quantised(states), f"{prefix}intermediate.dense")
        bias = self.constant(self.weight(f"{prefix}intermediate.dense.bias"))
        return self.residual(self.node("BiasGelu", widened, bias, domain=RUNTIME_DOMAIN), states, f"{prefix}output")

    def residual(self, update: str, states: str, prefix: str) -> str:
        parts = ("LayerNorm.weight", "LayerNorm.bias", "dense.bias")
        scale, shift, bias = (self.constant(self.weight(f"{prefix}.{part}")) for part in parts)
        update = self.node("Add", self.product(self.quantised(update), f"{prefix}.dense"), bias)
        summed = self.node("Add", update, states)
        return self.node("LayerNormalization", summed, scale, shift, epsilon=self.model.norm_epsilon)

    def quantised(self, values: str) -> tuple[str, str]:
        """Each token's values as bytes, and the magnitude that they were divided by."""
        highest, lowest = (self.node(reduce, values, axes=[-1]) for reduce in ("ReduceMax", "ReduceMin"))
        magnitude = self.node("Max", highest, self.node("Neg", lowest), self.constant(np.float32(1e-6)))
        scaled = self.node("Mul", values, self.node("Reciprocal", magnitude))
        return self.node("QuantizeLinear", scaled, *self.byte_scale()), magnitude

    def product(self, rows: tuple[str, str], name: str) -> str:
        weight = self.weight(f"{name}.weight")
        steps = np.abs(weight).max(axis=1) / WEIGHT_LEVELS
        levels = np.ascontiguousarray(np.round(weight / steps[:, None]).astype(np.int8).T)
        step, zero = self.byte_scale()
        inputs = rows[0], self.constant(levels), step, self.constant(steps), zero
        return self.node("Mul", self.node("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN), rows[1])

    def byte_scale(self) -> tuple[str, str]:
        return self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))

    def weight(self, name: str) -> Floats:
        return np.asarray(self.file.get_tensor(self.model.weight_prefix + name) + self.changes.get(name, 0), np.float32)

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
