#!/usr/bin/env bash
# hone tune, with the real loader, layer and driver. No time is judged, so a variant may be dropped.
source "$(dirname "$0")/../support/harness.sh"
export GALLIVM_PERF=nopt # every run compiles, which is most of its time

# It counts its runs, and keeps the candidates that the last tuned one was given.
write_program() {
  cat >program <<'END'
[ "$VK_HONE_OPTIMIZER_TUNING" = off ] || cp "$VK_HONE_OPTIMIZER_TUNING" candidates
echo >>runs
"$SAMPLE" --plain --rounds 1 "$@"
END
}

test_each_kind_of_place_is_observed_and_a_crash_is_refused() {
  write_program
  exits 0 "$HONE" tune --runs 13 -o file.txt -- sh -c \
    'sh program "$@" && [ "$VK_HONE_OPTIMIZER_TUNING" = off ]' - --validate tuned-pixels push-constants
  [[ $(grep -c 'refused: the output changed' out) == 2 ]]
  lacks file.txt '^shader'
}

test_a_whole_tuning() {
  write_program
  printf 'hone-tuning 1\n# mine\ndevice 1:2 Other\nshader %016d safe\n  when push+0=1' 7 >file.txt
  cp file.txt before.txt
  exits 0 "$HONE" tune --runs 13 -o file.txt -- sh program tuned-changed
  has err 'run 2/13: untuned, at most [0-9]+:[0-9]{2} left'
  has out '^[0-9a-f]{16} +[0-9.]+ .?s +[0-9.]+ .?s +[0-9.]+x .* (kept|dropped)'
  has candidates '^  when 0.2\+0=20 0.2\+4=12 0.2\+8=3 0.2\+12=0$'
  (($(wc -l <runs) <= 13))
  cmp -n "$(wc -c <before.txt)" before.txt file.txt
  [[ $(stat -c %a candidates) == 600 ]]

  # The guards hold for one sample and not for the other, which has the same shader.
  mkdir -p home/.local/share/hone/tuning
  cp candidates home/.local/share/hone/tuning/hone-sample.txt
  local samples=("$SAMPLE" --plain --validate --rounds 1 tuned tuned-changed)
  "${samples[@]}" >expected
  exits 0 "$HONE" run --log summary --profile profile -- "${samples[@]}"
  cmp out expected
  has err 'tuning: 1 applied, 0 ignored'
  exits 0 "$HONE" report profile --json report.json
  has report.json '"guard"'
  exits 0 "$HONE" doctor
  has out '^Tuning +/.*/hone-sample.txt: 1 shader$'

  exits 0 "$HONE" bisect -- sh -c \
    '! HONE_LOG=shaders "$SAMPLE" --plain --rounds 1 tuned 2>&1 | grep -e "-tuned rewritten"'
  has out '^Feature: tuning$'
  has out 'hone_optimizer.tuning = off$'
}

test_only_the_variant_that_changes_the_output_is_refused() {
  write_program
  exits 0 "$HONE" tune --runs 13 -o file.txt -- sh -c \
    'rm -f candidates; sh program tuned push-constants; grep -s push+ candidates
    cp candidates last 2>/dev/null; true'
  [[ $(grep -c 'refused: the output changed' out) == 1 ]]
  has last 'when 0.2'
  lacks last push
  lacks file.txt 'push'
}

# The first two runs agree, and the third is the first tuned one.
test_output_that_changes_by_itself_is_not_blamed() {
  write_program
  exits 0 "$HONE" tune --runs 13 -o file.txt -- sh -c \
    'sh program tuned >/dev/null; [ "$(wc -l <runs)" -lt 3 ] || echo changed'
  lacks out refused
  has out 'The output is not repeatable'
}

test_a_program_with_nothing_to_tune_runs_once() {
  exits 0 "$HONE" tune -- "$SAMPLE" --plain --rounds 1 shifts
  has out '^1 shader, 0 with steady values, 0 made faster; 1 run\.$'
  [[ ! -e home/.local/share/hone ]]
}

test_mistakes_are_named_before_any_work() {
  echo 'my notes' >notes.txt
  exits 1 "$HONE" tune -o notes.txt -- touch ran
  has err 'cannot add to notes.txt: line 1: it does not start with'
  [[ $(<notes.txt) == 'my notes' && ! -e ran ]]
  exits 0 "$HONE" doctor --tuning notes.txt
  has out '^Tuning .*not used: line 1'
  exits 2 "$HONE" tune --level off -- true
  exits 1 "$HONE" tune -- false
  has err 'ended with status 1'
  exits 1 "$HONE" tune --seconds 0.1 -- sleep 60
  has err 'never saw a device'
}

run_tests "$@"
