#!/usr/bin/env bash
# Tuning with the real loader, layer and driver, under validation. No time is judged, so guards may
# be dropped.
# shellcheck disable=SC2016
source "$(dirname "$0")/../support/harness.sh"
export GALLIVM_PERF=nopt # every run compiles, which is most of its time

test_each_kind_of_place_is_observed_and_measured() {
  exits 0 "$HONE" tune -o file.txt -- sh -c \
    '[ "$HONE_TUNE_STEP" != measure ] || cp "$VK_HONE_OPTIMIZER_TUNING" trials
    "$SAMPLE" --plain --validate --rounds 8 tuned-changed tuned-pixels push-constants'
  [[ $(grep -cE '^[0-9a-f]{16} +[0-9]+% .* (kept|dropped: (no|slower))' out) == 3 ]]
  has out '; [234] runs\.$'
  has trials '^  when 0.2\+0=20 0.2\+4=12 0.2\+8=3 0.2\+12=0$'
  has trials '^  when 0.2\+0=24 0.2\+4=10 0.2\+8=3 0.2\+12=0$'
  has trials '^  when push\+0=24 push\+4=10 push\+8=3 push\+12=0$'
}

test_adaptive_finds_guards_that_the_other_commands_see() {
  local own=home/.local/share/hone/tuning/hone-sample.txt
  exits 0 "$HONE" run --adaptive -- "$SAMPLE" --plain --validate --rounds 3 tuned-changed
  has $own '^  when 0.2\+0=20 0.2\+4=12 0.2\+8=3 0.2\+12=0$'
  sed -i 's/^trial \(.*\) 3$/shader \1/' $own

  # The guards hold for one sample and not for the other, which has the same shader.
  local samples=("$SAMPLE" --plain --validate --rounds 1 tuned tuned-changed)
  "${samples[@]}" >expected
  exits 0 "$HONE" run --log summary --profile profile -- "${samples[@]}"
  cmp out expected
  has err 'tuning: 1 applied, 0 ignored'
  exits 0 "$HONE" report profile --json report.json
  has report.json '"guard"'
  exits 0 "$HONE" doctor
  has out '^Tuning +/.*/hone-sample.txt: 1 shader$'
  echo 'my notes' >notes.txt
  exits 0 "$HONE" doctor --tuning notes.txt
  has out '^Tuning .*not used: line 1'

  exits 0 "$HONE" bisect -- sh -c \
    '! HONE_LOG=shaders "$SAMPLE" --plain --rounds 1 tuned 2>&1 | grep -e "-tuned rewritten"'
  has out '^Feature: tuning$'
  has out 'hone_optimizer.tuning = off$'
}

test_a_program_with_nothing_to_tune_runs_once() {
  exits 0 "$HONE" tune -- "$SAMPLE" --plain --rounds 1 shifts
  has out '^1 shader, 0 with steady values, 0 made faster; 1 run\.$'
  [[ ! -e home/.local/share/hone ]]
}

run_tests "$@"
