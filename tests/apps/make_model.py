"""Writes a tiny Llama model with seeded random weights, in GGUF, to the path given."""

import random
import struct
import sys
from pathlib import Path

WIDTH, HIDDEN, HEADS, LAYERS = 128, 256, 4, 2
ALIGNMENT = 32
UINT32, INT32, FLOAT32, STRING, ARRAY = 4, 5, 6, 8, 9
TENSOR_F32, TENSOR_F16, TENSOR_Q8_0 = 0, 1, 8
TOKENS = ["<unk>", "<s>", "</s>"] + [f"<0x{byte:02X}>" for byte in range(256)]
TOKEN_TYPES = [2, 3, 3] + [6] * 256  # unknown, control and byte


def string(text: str) -> bytes:
    return struct.pack("<Q", len(text)) + text.encode()


def entry(key: str, kind: int, value: bytes) -> bytes:
    return string(key) + struct.pack("<I", kind) + value


def array(key: str, kind: int, items: list[bytes]) -> bytes:
    return entry(key, ARRAY, struct.pack("<IQ", kind, len(items)) + b"".join(items))


def metadata() -> list[bytes]:
    sizes = {
        "context_length": 256,
        "embedding_length": WIDTH,
        "feed_forward_length": HIDDEN,
        "block_count": LAYERS,
        "attention.head_count": HEADS,
    }
    return [
        entry("general.architecture", STRING, string("llama")),
        *(entry(f"llama.{key}", UINT32, struct.pack("<I", n)) for key, n in sizes.items()),
        entry("llama.attention.layer_norm_rms_epsilon", FLOAT32, struct.pack("<f", 1e-5)),
        entry("tokenizer.ggml.model", STRING, string("llama")),
        array("tokenizer.ggml.tokens", STRING, [string(token) for token in TOKENS]),
        array(
            "tokenizer.ggml.token_type",
            INT32,
            [struct.pack("<i", t) for t in TOKEN_TYPES],
        ),
    ]


def tensors() -> list[tuple[str, int, int, int]]:
    """Name, format, columns and rows. Each format has shaders of its own."""
    layer = [
        ("attn_norm", TENSOR_F32, WIDTH, 1),
        *((f"attn_{part}", TENSOR_F16, WIDTH, WIDTH) for part in ("q", "k", "v", "output")),
        ("ffn_norm", TENSOR_F32, WIDTH, 1),
        ("ffn_gate", TENSOR_Q8_0, WIDTH, HIDDEN),
        ("ffn_up", TENSOR_Q8_0, WIDTH, HIDDEN),
        ("ffn_down", TENSOR_F32, HIDDEN, WIDTH),
    ]
    return [
        ("token_embd", TENSOR_F32, WIDTH, len(TOKENS)),
        ("output_norm", TENSOR_F32, WIDTH, 1),
        *((f"blk.{i}.{t[0]}", t[1], t[2], t[3]) for i in range(LAYERS) for t in layer),
    ]


def weights(kind: int, count: int) -> bytes:
    if kind == TENSOR_Q8_0:
        return b"".join(struct.pack("<e", 0.002) + random.randbytes(32) for _ in range(count // 32))
    code = "f" if kind == TENSOR_F32 else "e"
    return struct.pack(f"<{count}{code}", *(random.gauss(0, 0.3) for _ in range(count)))


def aligned(data: bytes) -> bytes:
    return data + bytes(-len(data) % ALIGNMENT)


def main() -> None:
    random.seed(1)
    header = b"GGUF" + struct.pack("<IQQ", 3, len(tensors()), len(metadata()))
    header += b"".join(metadata())
    data = b""
    for name, kind, columns, rows in tensors():
        header += string(f"{name}.weight")
        header += struct.pack("<IQQIQ", 2, columns, rows, kind, len(data))
        data = aligned(data + weights(kind, columns * rows))
    Path(sys.argv[1]).write_bytes(aligned(header) + data)


if __name__ == "__main__":
    main()
