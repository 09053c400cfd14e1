"""OpenAI's Whisper weights, rewritten once for CTranslate2.

CTranslate2's own converter needs PyTorch, gigabytes of it, only to read the tensors.
"""

import json
import shutil
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from filelock import FileLock
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from tidings.model.errors import MissingError

_COPIED = ("tokenizer.json", "preprocessor_config.json")
_NEEDED = ("config.json", "generation_config.json", "model.safetensors", *_COPIED)


def prepared(name: str, cache: Path) -> Path:
    """The folder that faster-whisper loads, for a model's name on Hugging Face or its folder."""
    if (Path(name) / "model.bin").is_file():
        return Path(name)
    folder = cache / "whisper" / f"{Path(name).name}-{sha256(name.encode()).hexdigest()[:8]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            with TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch, "model")
                draft.mkdir()
                _convert(_fetched(name), draft)
                draft.rename(folder)
    return folder


def _fetched(name: str) -> Path:
    advice = "TIDINGS_WHISPER_MODEL names a Whisper model on Hugging Face or a folder with one."
    try:
        folder = Path(
            name if Path(name).is_dir() else snapshot_download(name, allow_patterns=[*_NEEDED])
        )
    except Exception as error:  # the hub, its HTTP client and its transfer tool share no base
        raise MissingError(f"The speech model {name} could not be downloaded. {advice}") from error
    if absent := [file for file in _NEEDED if not (folder / file).is_file()]:
        raise MissingError(f"The speech model {name} lacks {', '.join(absent)}. {advice}")
    return folder


def _convert(source: Path, target: Path) -> None:
    shape = json.loads((source / "config.json").read_bytes())
    decoding = json.loads((source / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    _Tensors(load_file(source / "model.safetensors")).fill(spec)
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())

    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    # Some tokenizers leave out the time stamps, which count in steps of 20 ms.
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(shape["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for file in _COPIED:
        shutil.copyfile(source / file, target / file)


class _Tensors:
    def __init__(self, tensors: dict[str, Any]) -> None:
        self._tensors = {name.removeprefix("model."): value for name, value in tensors.items()}

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = self._tensors["decoder.embed_tokens.weight"]
        spec.decoder.projection.weight = spec.decoder.embeddings.weight
        for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            half.position_encodings.encodings = self._tensors[f"{side}.embed_positions.weight"]
            self._norm(half.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(half.layer):
                at = f"{side}.layers.{number}"
                self._attention(layer.self_attention, f"{at}.self_attn", "q k v", "out")
                if side == "decoder":
                    self._attention(layer.attention, f"{at}.encoder_attn", "q", "k v", "out")
                self._linear(layer.ffn.linear_0, f"{at}.fc1")
                self._linear(layer.ffn.linear_1, f"{at}.fc2")
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")

    def _attention(self, spec: Any, name: str, *fused: str) -> None:
        for linear, parts in zip(spec.linear, fused, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in parts.split()))
        self._norm(spec.layer_norm, f"{name}_layer_norm")

    def _linear(self, spec: Any, *names: str) -> None:
        """Stacks the named layers into one. The keys' projection has no bias."""
        weights = [self._tensors[f"{name}.weight"] for name in names]
        biases = [
            self._tensors.get(f"{name}.bias", np.zeros(len(weight), weight.dtype))
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]
