"""Turns the settings that the manifest declares into the parser's table, or the manual's."""

import argparse
import json
from pathlib import Path
from typing import Any

Setting = dict[str, Any]

TYPES = {
    "BOOL": "SETTING_TYPE_FLAG",
    "ENUM": "SETTING_TYPE_CHOICE",
    "STRING": "SETTING_TYPE_LIST",
    "SAVE_FILE": "SETTING_TYPE_FILE",
    "SAVE_FOLDER": "SETTING_TYPE_FOLDER",
}


def default_text(setting: Setting) -> str:
    default = setting["default"]
    return default if isinstance(default, str) else json.dumps(default)


def c_row(setting: Setting) -> str:
    key = setting["key"]
    fields = [
        key.upper(),
        json.dumps(key),
        json.dumps(setting["env"]),
        json.dumps("HONE_" + key.upper()),
        TYPES[setting["type"]],
        json.dumps(default_text(setting)),
        json.dumps(", ".join(choice["key"] for choice in setting.get("flags", []))),
        json.dumps(setting["description"]),
    ]
    return f"    X({', '.join(fields)})"


def c_table(settings: list[Setting]) -> str:
    return " \\\n".join(["#define HONE_SETTINGS(X)", *map(c_row, settings)]) + "\n"


def markdown_row(setting: Setting) -> str:
    default = default_text(setting)
    choices = [f" `{flag['key']}`: {flag['description']}." for flag in setting.get("flags", [])]
    meaning = setting["description"] + "".join(choices)
    return f"| `{setting['key']}` | {default and f'`{default}`'} | {meaning} |\n"


def markdown_table(settings: list[Setting]) -> str:
    return "| Key | Default | Meaning |\n|---|---|---|\n" + "".join(map(markdown_row, settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("output", type=Path, help="a C header, or a .md file")
    arguments = parser.parse_args()
    settings = json.loads(arguments.manifest.read_bytes())["layer"]["features"]["settings"]
    write = markdown_table if arguments.output.suffix == ".md" else c_table
    arguments.output.write_text(write(settings), encoding="utf-8")


if __name__ == "__main__":
    main()
