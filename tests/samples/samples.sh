#!/usr/bin/env bash
# The samples do real work, with the same results on both sides. Their times are not judged.
source "$(dirname "$0")/../support/harness.sh"

# That the sample named first shows off the pass named second.
fires() {
  exits 0 "$HONE" run --log shaders --passes +lower-math -- "$SAMPLE" --plain --rounds 1 "$1"
  has err "rewritten: .*[ ,]$2\\b"
}

test_each_sample_has_its_rewrite() {
  fires shifts shifts
  fires access-chains access-chains
  fires clamp clamp
  fires select select
  fires lower-math lower-math
  fires folding composites
  fires array-copy copies
  fires webgpu loop-guards
  fires convolution hoist
}

test_suite_is_valid_and_matches() {
  # The full array copy has the short one's code, and can take the driver half a minute.
  local names
  exits 0 "$SAMPLE" --list
  has out '^scene '
  mapfile -t names < <(cut -d' ' -f1 out | grep -vx array-copy)
  exits 0 "$SAMPLE" --validate --rounds 2 --creations 0 --picture scene.png "${names[@]}"
  for name in "${names[@]}"; do
    has out "^$name +[0-9.]+ [mun]?s +[0-9.]+ [mun]?s .*(faster|slower|no difference|inconclusive)"
  done
  has out 'against its ideal form'
  has out 'The outputs match'
  [[ $(wc -c <scene.png) -gt 50000 ]] # a blank picture would compress to almost nothing
}

test_creation_is_shown_beside_gpu_time() {
  exits 0 "$SAMPLE" --rounds 1 --creations 1 scene
  has out '^  creation +[0-9.]+ [mu]?s +[0-9.]+ [mu]?s'
}

test_a_wrong_result_fails() {
  exits 0 "$HONE" run --dump-dir clamp -- "$SAMPLE" --plain --rounds 1 clamp
  exits 0 "$HONE" run --dump-dir select -- "$SAMPLE" --plain --rounds 1 select
  mkdir swapped
  cp select/*.in.spv "swapped/$(basename clamp/*.in.spv .in.spv).spv"
  exits 1 "$SAMPLE" --rounds 1 --replace-dir swapped clamp
  has err 'clamp: the outputs differ'
}

run_tests "$@"
