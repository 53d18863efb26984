"""Writes the layer's tables of Vulkan's structs and device commands, and its wrappers of commands.

The registry tells what a command is. The headers tell what can be compiled, and the last of them,
the layer's own, adds commands that are newer than the registry.
"""

import argparse
import re
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from xml.etree import ElementTree

# A key names the begin_ and end_ functions in tracking/actions.c. A graph has a bind
# point of its own, so its dispatches do not run the compute pipeline.
ACTIONS = {
    "pass_start": r"CmdBeginRender(Pass|ing)",
    "pass_finish": r"CmdEndRender(Pass|ing)",
    "draw": r"CmdDraw",
    "dispatch": r"CmdDispatch(?!.*Graph)",
    "trace": r"CmdTraceRays",
}
# After one of these, results may have arrived.
WAITS = ["QueueWaitIdle", "DeviceWaitIdle", "WaitForFences", "GetFenceStatus", "WaitSemaphores"]


@dataclass
class Command:
    parameters: list[tuple[str, str]]  # types and names
    aliases: list[str] = field(default_factory=list)


def declarations(text: str, separator: str) -> list[tuple[str, str]]:
    """The type and the name of each parameter or member."""
    return re.findall(rf"\s*([^{separator}]*[ *])(\w+)\s*(?:{separator}|$)", text)


def read_commands(registry: Path, headers: list[str]) -> dict[str, Command]:
    declared = set(re.findall(r"PFN_vk(\w+)", "".join(headers)))
    commands: dict[str, Command] = {}
    aliases = {b: a for a, b in re.findall(r"typedef PFN_vk(\w+) PFN_vk(\w+);", headers[-1])}
    for node in ElementTree.parse(registry).iterfind("commands/command"):
        if "alias" in node.attrib:
            aliases[node.attrib["name"][2:]] = node.attrib["alias"][2:]
        elif node.get("api") != "vulkansc":
            text = ",".join("".join(part.itertext()) for part in node.iterfind("param"))
            commands[node.findtext("proto/name", "")[2:]] = Command(declarations(text, ","))
    for name, text in re.findall(r"\*PFN_vk(\w+)\)\((.*?)\);", headers[-1], flags=re.DOTALL):
        if name not in aliases:
            commands.setdefault(name, Command(declarations(text, ",")))
    for alias, name in sorted(aliases.items()):
        if alias in declared and alias not in commands:
            commands[name].aliases.append(alias)
    return {
        name: command
        for name, command in commands.items()
        if name in declared
        and re.match(r"Vk(Device|Queue|CommandBuffer) ", command.parameters[0][0])
    }


def shape_parts(kind: str, value: str, structs: dict[str, str]) -> list[str]:
    """The numbers in an argument that tell how much work a dispatch is."""
    struct = re.sub(r"const|[ *]", "", kind)
    if struct in structs:
        access = "->" if "*" in kind else "."
        members = [member for member in declarations(structs[struct], ";") if member[1] != "pNext"]
        return [
            part for k, name in members for part in shape_parts(k, value + access + name, structs)
        ]
    return [] if "*" in kind or value.startswith("base") else [f"(uint64_t){value}"]


def call(name: str, command: Command) -> str:
    return f"{name}({', '.join(value for _, value in command.parameters)})"


def action_body(action: str, name: str, command: Command, structs: dict[str, str]) -> str:
    (_, buffer), *others = command.parameters
    arguments = ["&action", buffer]
    if action == "pass_start":
        flags = [f"{value}->flags" for kind, value in others if "VkRenderingInfo" in kind]
        arguments += flags or ["0"]
    elif action == "dispatch":
        parts = [part for kind, value in others for part in shape_parts(kind, value, structs)]
        arguments.append(reduce("add_to_shape({}, {})".format, parts, "0"))
    begin = f"begin_{action}({', '.join(arguments)})"
    return f"Action action; {begin}; action.onward->{call(name, command)}; end_{action}(&action);"


def wait_body(name: str, command: Command) -> str:
    device = f"device_of({command.parameters[0][1]})"
    return f"return collect_after({device}, after_tracking({device})->{call(name, command)});"


def wrappers(kind: str, result: str, commands: dict[str, Command], bodies: dict[str, str]) -> str:
    text = hooks = ""
    for name, body in bodies.items():
        parameters = ", ".join(map("".join, commands[name].parameters))
        text += f"static VKAPI_ATTR {result} VKAPI_CALL wrap_{name}({parameters}) {{ {body} }}\n"
        hooks += f"HOOK({name}, wrap_{name}),\n"
    return f"{text}static const Hook {kind}_hooks[] = {{\n{hooks}{{0}}}};\n"


def action_wrappers(commands: dict[str, Command], structs: dict[str, str]) -> str:
    text = ""
    for action, pattern in ACTIONS.items():
        names = filter(re.compile(pattern).match, commands)
        bodies = {name: action_body(action, name, commands[name], structs) for name in names}
        text += wrappers(action, "void", commands, bodies)
    return text


def command_members(commands: dict[str, Command]) -> str:
    return "".join(
        f"union {{ PFN_vk{name} {', '.join([name, *command.aliases])}; }};\n"
        for name, command in commands.items()
    )


def command_names(commands: dict[str, Command]) -> str:
    names = sorted(each for name, command in commands.items() for each in [name, *command.aliases])
    return "".join(f'{{"vk{name}", offsetof(DeviceCommands, {name})}},\n' for name in names)


def struct_sizes(headers: str, structs: dict[str, str]) -> str:
    headers = re.sub(r"#ifdef VK_ENABLE_BETA_EXTENSIONS.*?#endif", "", headers, flags=re.DOTALL)
    types = {
        name.replace("_", ""): name for name in re.findall(r"\bVK_STRUCTURE_TYPE_(\w+)", headers)
    }
    return "".join(
        f"{{VK_STRUCTURE_TYPE_{types[name[2:].upper()]}, sizeof({name})}},\n"
        for name, members in structs.items()
        if name[2:].upper() in types and "sType;" in members
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path)
    parser.add_argument("headers", type=Path, nargs="+")
    arguments = parser.parse_args()
    headers = [path.read_text(encoding="utf-8") for path in arguments.headers]
    commands = read_commands(arguments.registry, headers)
    structs = dict(
        re.findall(r"typedef struct (Vk\w+) \{(.*?)\}", "".join(headers[::-1]), flags=re.DOTALL)
    )
    waits = {name: wait_body(name, commands[name]) for name in WAITS}
    for name, text in {
        "actions.inc": action_wrappers(commands, structs),
        "command_members.inc": command_members(commands),
        "command_names.inc": command_names(commands),
        "struct_sizes.inc": struct_sizes("".join(headers), structs),
        "waits.inc": wrappers("wait", "VkResult", commands, waits),
    }.items():
        Path(name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
