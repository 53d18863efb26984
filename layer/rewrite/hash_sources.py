"""Writes a header with one hash of the given files.

Usage: hash_sources.py OUTPUT.h FILE...
"""

import hashlib
import sys
from pathlib import Path


def main() -> None:
    output, *sources = map(Path, sys.argv[1:])
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    output.write_text(f'#define HONE_SOURCE_HASH "{digest.hexdigest()}"\n', encoding="utf-8")


if __name__ == "__main__":
    main()
