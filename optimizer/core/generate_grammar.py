"""Writes grammar.h's tables from SPIRV-Headers' core grammar.

Usage: generate_grammar.py spirv.core.grammar.json reviewed.txt OUTPUT.h
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Traits are allow-lists over opcode names: an opcode that nobody classified has side effects.
LANEWISE = (
    r"[SF]Negate|[IF](Add|Sub|Mul)|[USF](Div|Mod)|[SF]Rem|Shift(Left|Right)\w+"
    r"|Bitwise(Or|Xor|And)|Not|BitReverse|BitCount|Convert(FTo[US]|[US]ToF)|[USF]Convert"
    r"|IsNan|IsInf|Logical\w+|I(Not)?Equal|[US](Greater|Less)Than(Equal)?|F(Ord|Unord)\w+"
)
TOTAL = (
    rf"(?![US](Div|Mod|Rem)$)({LANEWISE})|Select|Any|All|Bitcast|Dot|VectorTimesScalar"
    r"|Composite(Construct|Extract|Insert)|VectorShuffle|CopyObject|(InBounds)?AccessChain"
)
PURE = (
    rf"{LANEWISE}|{TOTAL}|(Vector|Matrix)Times\w+|OuterProduct|Transpose|IAddCarry|ISubBorrow"
    r"|[US]MulExtended|(S|U|SU)Dot(AccSat)?|FmaKHR|BitField\w+|QuantizeToF16|CopyLogical"
    r"|Vector(Extract|Insert)Dynamic|CompositeConstructReplicateEXT|Convert(PtrToU|UToPtr)"
    r"|(InBounds)?PtrAccessChain|ArrayLength|SampledImage|Image|ImageSparseTexelsResident"
    r"|ImageQuery(Size|SizeLod|Levels|Samples)"
)
REMOVABLE = (
    rf"{PURE}|Undef|Phi|Variable|ImageTexelPointer|ImageQueryLod|DPd[xy]\w*|Fwidth\w*"
    r"|GroupNonUniform\w+"
)
TERMINATOR = (
    r"Branch|BranchConditional|Switch|Return|ReturnValue|Unreachable|Kill|TerminateInvocation"
    r"|IgnoreIntersectionKHR|TerminateRayKHR|EmitMeshTasksEXT|AbortKHR"
)
TRAITS = {
    "TRAIT_LANEWISE": LANEWISE,
    "TRAIT_TOTAL": TOTAL,
    "TRAIT_PURE": PURE,
    "TRAIT_REMOVABLE": REMOVABLE,
    "TRAIT_TERMINATOR": TERMINATOR,
    "TRAIT_COMMUTATIVE": r"IAdd|IMul|Bitwise(Or|Xor|And)|I(Not)?Equal|Logical(Or|And|(Not)?Equal)",
    "TRAIT_ORDINARY": rf"{PURE}|Load|Store|ImageSample\w+",
    "TRAIT_TYPE": r"Type(?!ForwardPointer)\w+",
}
SECTIONS = {
    "SECTION_CAPABILITIES": r"Capability",
    "SECTION_EXTENSIONS": r"Extension",
    "SECTION_IMPORTS": r"ExtInstImport",
    "SECTION_MEMORY_MODEL": r"MemoryModel|SamplerImageAddressingModeNV",
    "SECTION_ENTRY_POINTS": r"EntryPoint",
    "SECTION_EXECUTION_MODES": r"ExecutionMode(Id)?",
    "SECTION_SOURCES": r"String|Source\w*",
    "SECTION_NAMES": r"(Member)?Name",
    "SECTION_PROCESSES": r"ModuleProcessed",
    "SECTION_DECORATIONS": r"(Group)?(Member)?Decorate\w*|DecorationGroup",
    "SECTION_GLOBALS": r"Type\w+|(Spec)?Constant\w*",
}
# Everything after the first operand is literal and never decoded, so that a decoration or a
# string costs nothing to read.
LITERAL_TAIL = {"OpName", "OpMemberName", "OpDecorate", "OpMemberDecorate"}
DECODED_BY_CONTEXT = {"OpSwitch", "OpSpecConstantOp"}

REPLICATED_COMPOSITES_CAPABILITY = 6024
REPLICATED_COMPOSITES = {
    4461: "OpConstantCompositeReplicateEXT",
    4462: "OpSpecConstantCompositeReplicateEXT",
    4463: "OpCompositeConstructReplicateEXT",
}
MAX_OPERANDS = 0xFFFF


def number(value: int | str) -> int:
    return int(value, 0) if isinstance(value, str) else value


class Grammar:
    def __init__(self, source: Json, reviewed: set[str]) -> None:
        self.kinds: dict[str, Json] = {kind["kind"]: kind for kind in source["operand_kinds"]}
        self.capabilities = {REPLICATED_COMPOSITES_CAPABILITY: ["ReplicatedCompositesEXT"]}
        for each in self.kinds["Capability"]["enumerants"]:
            names = self.capabilities.setdefault(number(each["value"]), [])
            names += [each["enumerant"], *each.get("aliases", [])]
        self.reviewed = reviewed.union(
            *(names for names in self.capabilities.values() if reviewed.intersection(names))
        )
        self.instructions: dict[int, Json] = {}
        for instruction in source["instructions"]:
            self.instructions.setdefault(instruction["opcode"], instruction)
        # Older headers lack the extension that the replicate pass writes.
        operands = [{"kind": kind} for kind in ("IdResultType", "IdResult", "IdRef")]
        for opcode, name in REPLICATED_COMPOSITES.items():
            self.instructions.setdefault(opcode, {"opname": name, "operands": operands})
        self.parameterized = [
            name
            for name, kind in self.kinds.items()
            if any("parameters" in enumerant for enumerant in kind.get("enumerants", []))
        ]

    def is_reviewed(self, instruction: Json) -> bool:
        needs = instruction.get("capabilities") or instruction.get("extensions")
        return not needs or not self.reviewed.isdisjoint(needs)

    def letters(self, kind_name: str) -> str:
        """One operand in grammar.h's pattern language."""
        kind = self.kinds[kind_name]
        if kind_name in self.parameterized:
            return chr(ord("A") + self.parameterized.index(kind_name))
        if kind["category"] == "Composite":
            return "".join(self.letters(base) for base in kind["bases"])
        if kind["category"] == "Id":
            return "i"
        return {"LiteralString": "s", "LiteralContextDependentNumber": "l*l"}.get(kind_name, "l")

    def pattern(self, operands: list[Json]) -> str:
        return "".join(
            operand.get("quantifier", "") + self.letters(operand["kind"])
            for operand in operands
            if operand["kind"] not in ("IdResultType", "IdResult")
        ).replace("*ii", "*i")

    def opcode_entry(self, instruction: Json) -> str:
        name: str = instruction["opname"]
        operands = instruction.get("operands", [])
        kinds = [operand["kind"] for operand in operands]
        traits = [trait for trait, names in TRAITS.items() if re.fullmatch(names, name[2:])]
        traits += ["TRAIT_HAS_TYPE"] if "IdResultType" in kinds else []
        traits += ["TRAIT_HAS_RESULT"] if "IdResult" in kinds else []
        section = next(
            (section for section, names in SECTIONS.items() if re.fullmatch(names, name[2:])),
            "SECTION_CODE",
        )
        pattern = self.pattern(operands)
        if name in LITERAL_TAIL:
            pattern = "ill*l" if name.startswith("OpMember") else "il*l"
        id_mask, fewest, most = plain_forms(pattern)
        is_reviewed = self.is_reviewed(instruction)
        if name in DECODED_BY_CONTEXT or not is_reviewed:
            fewest, most = 1, 0
        head_words = 1 + kinds.count("IdResultType") + kinds.count("IdResult")
        return (
            f'{{"{name}", "{pattern}", {id_mask:#x}u, {fewest}, {most}, '
            f"{' | '.join(traits) or 0}, {section}, {head_words}, {is_reviewed:d}}}"
        )

    def enumerant_entries(self) -> list[str]:
        entries = []
        for name in self.parameterized:
            kind = self.kinds[name]
            is_mask = int(kind["category"] == "BitEnum")
            values = {number(each["value"]): each for each in kind["enumerants"]}
            for value, enumerant in sorted(values.items()):
                pattern = self.pattern(enumerant.get("parameters", []))
                entries.append(f"{{'{self.letters(name)}', {is_mask}, {value}u, \"{pattern}\"}}")
        return entries

    def capability_entries(self) -> list[str]:
        return [
            f'{{{value}, {names[0] in self.reviewed:d}, "{names[0]}"}}'
            for value, names in sorted(self.capabilities.items())
        ]


def plain_forms(pattern: str) -> tuple[int, int, int]:
    """The id mask, and the range of operand counts for which it holds without decoding."""
    match = re.fullmatch(r"([il]*)((?:\?[il])*)(.*)", pattern)
    assert match
    required, optional, rest = match[1], match[2].replace("?", ""), match[3]
    fixed = required + optional
    id_mask = sum(1 << position for position, letter in enumerate(fixed) if letter == "i")
    if rest == "*i":
        id_mask |= (0xFFFFFFFF << len(fixed)) & 0xFFFFFFFF
    if rest and rest[0] not in "?*":
        return id_mask, 1, 0
    return id_mask, len(required), MAX_OPERANDS if rest in ("*i", "*l") else len(fixed)


def table(declaration: str, entries: list[str]) -> str:
    return f"static const {declaration}[] = {{\n" + "".join(f"    {e},\n" for e in entries) + "};\n"


def main() -> None:
    source, reviewed_text = (Path(name).read_text(encoding="utf-8") for name in sys.argv[1:3])
    reviewed = set(re.sub("#.*", "", reviewed_text).split())
    grammar = Grammar(json.loads(source), reviewed)
    opcodes = sorted(grammar.instructions)
    unknown = '{0, "", 0, 1, 0, 0, SECTION_CODE, 1, 0}'
    infos = [unknown] + [grammar.opcode_entry(grammar.instructions[op]) for op in opcodes]
    slots = [f"[{opcode}] = {slot}" for slot, opcode in enumerate(opcodes, start=1)]
    enumerants = grammar.enumerant_entries()
    capabilities = grammar.capability_entries()
    extensions = [f'"{name}"' for name in sorted(reviewed) if name.startswith("SPV_")]
    parts = [
        "/* Generated by generate_grammar.py. */\n",
        table("OpcodeInfo opcode_infos", infos),
        table("uint16_t opcode_slots", slots),
        f"static const uint32_t opcode_limit = {opcodes[-1] + 1};\n",
        table("Enumerant enumerants", enumerants),
        f"static const uint32_t enumerant_count = {len(enumerants)};\n",
        table("Capability capabilities", capabilities),
        f"static const uint32_t capability_count = {len(capabilities)};\n",
        table("char *const reviewed_extensions", [*extensions, "0"]),
    ]
    Path(sys.argv[3]).write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
