#!/usr/bin/env bash
# hone opt.
source "$(dirname "$0")/../support/harness.sh"

module=$SHADERS/typed.comp.spv

disassemble() {
  "$SPIRV_TOOLS/spirv-val" --target-env vulkan1.2 "$1"
  "$SPIRV_TOOLS/spirv-dis" "$1" >listing
}

swap_bytes() {
  objcopy -I binary -O binary --reverse-bytes=4 "$1" "$2"
}

# patch FILE OFFSET BYTES
patch() {
  printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

test_optimizes_quietly() {
  exits 0 "$HONE" opt "$module" -o new/folder/out.spv
  [[ ! -s out && ! -s err ]]
  disassemble new/folder/out.spv
  lacks listing 'OpVariable .* Function'
  has listing OpSpecConstant
}

test_level_and_passes() {
  exits 0 "$HONE" opt "$module" -o off.spv --level off --stats
  cmp "$module" off.spv
  has out 'unchanged: '
  exits 0 "$HONE" opt "$module" -o out.spv --passes -ssa --passes=-memory
  disassemble out.spv
  has listing 'OpVariable .* Function'
}

test_statistics() {
  exits 0 "$HONE" opt --stats "$module" --output out.spv
  has out "[0-9]+ -> [0-9]+ instructions, $(wc -c <"$module") -> $(wc -c <out.spv) bytes, .*ssa"
  has out 'decisive push constants at 4$'
}

test_specialization_values_take_their_types() {
  exits 0 "$HONE" opt "$module" -o out.spv --spec 0=true --spec 1=-128 \
    --spec 2=18446744073709551615 --spec 3=2 --spec 9=1
  has err 'no specialization constant 9'
  disassemble out.spv
  lacks listing 'OpSpecConstant'
  has listing 'OpConstant %char -128$'
  has listing 'OpConstant %ulong 18446744073709551615$'
  has listing 'OpConstant %float 2$'
  exits 1 "$HONE" opt "$module" -o bad.spv --spec 1=128
  has err "constant 1 is an 8-bit signed integer, and cannot be '128'"
  [[ ! -e bad.spv ]]
}

test_constants_that_share_an_id() {
  "$SPIRV_TOOLS/spirv-as" --target-env vulkan1.2 -o shared.spv - <<'END'
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %enabled SpecId 0
OpDecorate %gain SpecId 0
OpDecorate %count SpecId 0
%void = OpTypeVoid
%bool = OpTypeBool
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%action = OpTypeFunction %void
%enabled = OpSpecConstantFalse %bool
%gain = OpSpecConstant %float 0
%count = OpSpecConstant %uint 0
%main = OpFunction %void None %action
%start = OpLabel
OpReturn
OpFunctionEnd
END
  for pair in 5=5 true=1 2.0=1073741824; do
    exits 0 "$HONE" opt shared.spv -o out.spv --level off --spec "0=${pair%=*}"
    disassemble out.spv
    has listing OpConstantTrue
    has listing "OpConstant %uint ${pair#*=}\$"
  done
  exits 1 "$HONE" opt shared.spv -o out.spv --spec 0=1e99
  has err 'constant 0 is a 32-bit unsigned integer'
}

test_words_need_no_output() {
  mkdir in
  cp "$module" in/a.spv
  exits 0 "$HONE" opt in/a.spv --words
  has out '^in/a.spv: [0-9]+ words? to guard'
  exits 0 "$HONE" opt in --words
  has out '^in/a.spv: [0-9]+ words? to guard'
  cmp "$module" in/a.spv
  [[ $(find . -name '*.spv') == ./in/a.spv ]]
}

test_push_constants() {
  exits 0 "$HONE" opt "$module" -o out.spv --push 4=1234
  disassemble out.spv
  has listing 'OpConstant %uint 1234$'
}

test_entry_point() {
  exits 0 "$HONE" opt "$module" -o out.spv --entry main
  exits 1 "$HONE" opt "$module" -o out.spv --entry other
  has err 'entry point'
}

test_other_byte_order_is_kept() {
  swap_bytes "$module" swapped.spv
  "$HONE" opt "$module" -o expected.spv
  exits 0 "$HONE" opt swapped.spv -o swapped.spv
  swap_bytes swapped.spv found.spv
  cmp expected.spv found.spv
}

test_pipes() {
  "$HONE" opt "$module" -o expected.spv
  "$HONE" opt - -o - --stats <"$module" 2>err | cmp - expected.spv
  has err instructions
}

test_failed_write_keeps_the_input() {
  cp "$module" in.spv
  # The limit applies to the file `err` too, so the message goes through a pipe.
  exits 1 bash -o pipefail -c '(ulimit -f 0; exec "$HONE" opt in.spv -o in.spv) 2>&1 | cat >&2'
  has err 'cannot write in.spv'
  cmp "$module" in.spv
  [[ -z $(find . -name '*.tmp') ]]
}

# rejects FILE MESSAGE
rejects() {
  echo precious >kept.spv
  exits 1 "$HONE" opt "$1" -o kept.spv
  has err "$1: .*$2"
  has kept.spv precious
}

test_names_what_is_wrong() {
  rejects missing.spv 'No such file'
  : >empty.spv
  rejects empty.spv empty
  rejects "$SOURCE/tests/cli/typed.comp" GLSL
  disassemble "$module"
  rejects listing 'assembly text'
  rejects "$HONE" 'not SPIR-V'
  for size in 8 20 24 28 101 $(($(wc -c <"$module") - 4)); do
    head -c "$size" "$module" >cut.spv
    rejects cut.spv truncated
  done
}

test_limits() {
  cp "$module" bound.spv
  patch bound.spv 12 '\xff\xff\xff\x7f'
  rejects bound.spv bound
  cp "$module" huge.spv
  truncate -s 65M huge.spv
  rejects huge.spv 'limit of 64 MiB'
}

test_unsupported_module_passes_through() {
  cp "$module" future.spv
  patch future.spv 20 '\xf0\xff'
  exits 0 "$HONE" opt future.spv -o out.spv
  has err 'passed through unchanged: .+'
  cmp future.spv out.spv
}

test_folder() {
  mkdir -p 'in/deep er'
  cp "$module" in/a.spv
  cp "$module" 'in/deep er/é.spv'
  echo text >in/notes.txt
  exits 0 "$HONE" opt in -o result
  has err 'optimizing 2/2'
  has out '^2 modules: 2 rewritten, 0 unchanged, 0 failed'
  cmp result/a.spv 'result/deep er/é.spv'
  [[ ! -e result/notes.txt ]]

  echo broken >in/0.spv
  exits 1 "$HONE" opt in -o in
  has err 'in/0.spv: not SPIR-V'
  cmp result/a.spv in/a.spv
  exits 1 "$HONE" opt home -o result
  has err 'no file named'
}

test_folder_with_links_and_odd_names() {
  local long
  long=$(printf 'n%.0s' {1..251}).spv
  mkdir in elsewhere
  cp "$module" in/LOUD.SPV
  cp "$module" "in/$long"
  cp "$module" elsewhere/a.spv
  ln -s ../elsewhere in/linked
  ln -s LOUD.SPV in/twin.spv
  ln -s .. in/up
  exits 0 "$HONE" opt in -o result
  has out '^4 modules: 4 rewritten'
  has err 'in/up: left out: the link leads in a circle'
  for name in LOUD.SPV "$long" twin.spv; do cmp result/linked/a.spv "result/$name"; done
  exits 0 "$HONE" opt in -o in
  has out '^3 modules: 3 rewritten'
  [[ -L in/twin.spv ]]

  ln -s nowhere in/broken.spv
  mkfifo in/pipe.spv
  exits 1 "$HONE" opt in -o result
  has err 'in/broken.spv: No such file'
  has err 'in/pipe.spv: not a regular file'
}

test_nested_input_and_output() {
  mkdir -p in/in
  cp "$module" in/a.spv
  for _ in 1 2; do
    exits 0 "$HONE" opt in -o ./in/../in/result/
    has out '^1 module: '
  done
  cp "$module" in/in/a.spv
  exits 1 "$HONE" opt in -o .
  has err 'in/in/a.spv: its output would replace the input ./in/a.spv'
  cmp "$module" in/a.spv
}

test_read_only_file_is_kept() {
  cp "$module" in.spv
  chmod a-w in.spv
  exits 1 "$HONE" opt in.spv -o in.spv
  has err 'cannot write in.spv: Permission denied'
  cmp "$module" in.spv
  exits 0 "$HONE" opt in.spv -o in.spv --level off
}

run_tests "$@"
