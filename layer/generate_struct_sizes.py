"""Lists each Vulkan struct's sType beside its size, from the headers that the layer includes."""

import argparse
import re
from pathlib import Path


def letters(name: str) -> str:
    return name.replace("_", "").upper()


def size_rows(headers: str) -> list[str]:
    headers = re.sub(r"#ifdef VK_ENABLE_BETA_EXTENSIONS.*?#endif", "", headers, flags=re.DOTALL)
    types = re.findall(r"\bVK_STRUCTURE_TYPE_(\w+)", headers)
    type_by_letters = {letters(name): name for name in types}
    structs = re.findall(r"typedef struct Vk(\w+) \{\s+VkStructureType\s+sType;", headers)
    return [
        f"{{VK_STRUCTURE_TYPE_{type_by_letters[letters(name)]}, sizeof(Vk{name})}},\n"
        for name in dict.fromkeys(structs)
        if letters(name) in type_by_letters
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("headers", type=Path, nargs="+")
    arguments = parser.parse_args()
    headers = "".join(path.read_text(encoding="utf-8") for path in arguments.headers)
    arguments.output.write_text("".join(size_rows(headers)), encoding="utf-8")


if __name__ == "__main__":
    main()
