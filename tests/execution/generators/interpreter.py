"""Prints a compute shader that runs a loop around a switch, as emulators' shaders do.

Usage: interpreter.py CASES REGISTERS
"""

import random
import sys


def main(cases: int, registers: int) -> None:
    random.seed(cases * registers)
    print("#version 450\nlayout(local_size_x = 64) in;")
    print("layout(binding = 0) buffer Input { uint src[]; };")
    print("layout(binding = 1) buffer Output { uint dst[]; };")
    print("void main() {\n    uint id = gl_LocalInvocationID.x;")
    for r in range(registers):
        print(f"    uint r{r} = src[(id + {r}u) & 1023u];")
    print("    for (uint pc = 0u; pc < 64u + (src[0] & 7u); pc++) {")
    print(f"        switch (src[pc] % {cases}u) {{")
    for case in range(cases):
        a, b, c = (random.randrange(registers) for _ in range(3))
        print(f"        case {case}u: r{a} = (r{b} {random.choice('+-^*')} r{c}) + {case}u; break;")
    print("        }\n    }")
    print(f"    dst[id] = {' ^ '.join(f'r{r}' for r in range(registers))};\n}}")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
