# Sourced by the tests of each port. HONE is this machine's command, PORT the port's prefix, BUILD
# its build folder, and SHADERS a folder of modules. The test defines `hone`, which runs the port's.
# shellcheck shell=bash
source "$(dirname "${BASH_SOURCE[0]}")/../support/harness.sh"

# optimizes_alike FOLDER OPTION...
optimizes_alike() {
  rm -rf here there
  exits 0 "$HONE" opt "$1" -o here "${@:2}"
  has out ' [1-9][0-9]* rewritten'
  exits 0 hone opt "$1" -o there "${@:2}"
  diff -rq here there >out || fail "$(wc -l <out) modules differ, with: ${*:2}"
}

all_levels_optimize_alike() {
  optimizes_alike "$1"
  optimizes_alike "$1" --specialize
  optimizes_alike "$1" --level fast
}

test_shaders_come_out_the_same() {
  all_levels_optimize_alike "$SHADERS"
}

test_a_stored_comparison_reads_the_same() {
  local profile=$SOURCE/tests/compatibility/0.2.0/comparison.jsonl
  exits 0 "$HONE" report "$profile" --json here.json --html here.html
  mv out here.txt
  exits 0 hone report "$profile" --json there.json --html there.html
  diff here.txt out
  diff here.json there.json
  diff here.html there.html
}

test_the_corpus_comes_out_the_same() {
  [[ -n ${CORPUS:-} ]] || skip "no --corpus was given for ${PORT##*/}"
  all_levels_optimize_alike "$CORPUS"
}

make_packages() {
  exits 0 cpack --config "$BUILD/CPackConfig.cmake" -B packages
}
