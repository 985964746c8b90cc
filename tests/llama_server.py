"""A real llama-server on loopback, with the smallest model that can chat."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

from qualitygate.children import child

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WINDOW = 4096


@contextmanager
def llama_server():
    """Yields its address."""
    if not (program := shutil.which("llama-server")):
        pytest.skip("llama-server is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", str(model_file()), "--host", "127.0.0.1", "--port", str(port), "--offline"]
    command += ["--ctx-size", str(WINDOW), "--parallel", "1", "--temp", "0", "--threads", "1", "--no-warmup"]
    with child(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process, requests.Session() as session:
        session.trust_env, address = False, f"http://127.0.0.1:{port}"
        while process.poll() is None:
            with suppress(requests.ConnectionError):
                if session.get(f"{address}/health", timeout=30).ok:
                    break
            time.sleep(0.1)
        assert process.poll() is None, "llama-server did not start"
        yield f"{address}/v1"


def model_file():
    """Its makers publish it as safetensors, so it is converted, once."""
    from huggingface_hub import cached_assets_path, hf_hub_download

    path = cached_assets_path("qualitygate", "tests") / "smollm2-135m-instruct.gguf"
    if not path.exists():
        # Only CI downloads it: a first test run should not cost 270 MB.
        offline = "QUALITYGATE_TESTS_MUST_RUN" not in os.environ
        names = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
        try:
            files = [Path(hf_hub_download(MODEL, name, local_files_only=offline)) for name in names]
        except OSError:
            pytest.skip(f"{MODEL} is not downloaded")
        _convert(*(json.loads(file.read_bytes()) for file in files[:3]), files[3], path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    return path


def _convert(config, tokenizer, chat, weights, path):
    import gguf
    import numpy as np
    from safetensors import deserialize

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, stored in deserialize(weights.read_bytes()):
        # A bfloat16 is the upper half of a float32.
        tensor = (np.frombuffer(stored["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        tensor, kind = tensor.reshape(stored["shape"]), None
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring values, not the two halves
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 2:
            kind = gguf.GGMLQuantizationType.Q8_0
            tensor = gguf.quantize(tensor, kind)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
