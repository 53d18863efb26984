#!/usr/bin/env bash
# hone tune, on the mock driver's exact clock.
# shellcheck disable=SC2016
source "$(dirname "$0")/../support/harness.sh"

own=home/.local/share/hone/tuning/mock-program.txt

tune() {
  exits 0 "$HONE" tune "$@"
}

test_a_winner_is_saved_and_the_next_run_uses_it() {
  tune -- "$PROGRAM"
  has out '^[0-9a-f]{16} +100% +100 ms +25.0 ms +4.00x .* kept$'
  has out '^1 shader, 1 with steady values, 1 made faster; 3 runs\.$'
  has $own '^shader [0-9a-f]{16} safe  # 100 ms -> 25.0 ms$'
  has $own '^  when 0.2\+0=24$'
  [[ $(stat -c %a $own) == 600 && $(ls "${own%/*}") == mock-program.txt ]]
  exits 0 "$HONE" run -- "$PROGRAM"
  has err '^no hooks; guarded runs: 12$'
  exits 0 "$HONE" run -- "$PROGRAM" --width 7
  has err 'guarded runs: 0$'
}

test_only_a_real_difference_has_a_ratio() {
  tune -- "$PROGRAM" --percent 99
  has out ' 100 ms +- +- .* dropped: no gain$'
  has out '0 made faster; 2 runs'
  tune -- "$PROGRAM" --percent 200
  has out ' 0.50x .* dropped: slower$'
  [[ ! -e $own ]]
}

test_a_spare_run_settles_what_is_unclear() {
  tune -- "$PROGRAM" --rounds 5
  has err 'could not take turns'
  tune -o file.txt -- sh -c '"$PROGRAM" --percent 100 && "$PROGRAM" --first 1 --rounds 5'
  has err 'run 3: measuring'
  has out ' 4.00x .* kept$'
  has out '1 made faster; 4 runs\.$'
}

test_a_shader_that_takes_no_time_gets_no_trial() {
  tune -- "$PROGRAM" --shaders 3 --tiny
  [[ $(grep -c ' 50% .* kept$' out) == 2 ]]
  has out '^1 took too little time'
  exits 0 "$HONE" run -- "$PROGRAM" --shaders 3
  has err 'guarded runs: 12 12 0$'
}

test_commands_that_are_recorded_once_get_separate_runs() {
  tune -- "$PROGRAM" --replay
  has err 'could not take turns, so they get separate runs'
  has out ' 4.00x .* kept$'
  has out '; 11 runs\.$'
  tune --runs 4 -o file.txt -- "$PROGRAM" --replay
  has err 'separate runs need more'
  has out 'too seldom to be timed'
  lacks file.txt '^shader'
}

test_other_output_is_refused_at_level_safe() {
  tune -o file.txt -- "$PROGRAM" --shaders 3 --faulty 2
  [[ $(grep -c 'refused: the output changed' out) == 3 ]]
  has out '; 4 runs\.$'
  has out '--runs 20 finds out'
  lacks file.txt '^shader'
  tune --runs 20 -- "$PROGRAM" --shaders 3 --faulty 2
  [[ $(grep -c 'refused: the output changed' out) == 1 ]]
  exits 0 "$HONE" run -- "$PROGRAM" --shaders 3
  has err 'guarded runs: 12 0 12$'
}

test_a_guard_that_makes_the_program_fail_is_refused() {
  tune --runs 20 -- "$PROGRAM" --shaders 3 --faulty 3 --fail
  has err 'with guards, the program ended with status 1'
  [[ $(grep -c 'refused: the program failed' out) == 1 ]]
  exits 0 "$HONE" run -- "$PROGRAM" --shaders 3
  has err 'guarded runs: 12 12 0$'
}

test_output_that_changes_by_itself_is_not_blamed() {
  tune -- sh -c '"$PROGRAM"; echo >>runs; wc -l <runs'
  has out ' kept$'
  has out 'The output is not repeatable'
}

test_output_that_observing_changes_in_the_same_way_is_refused() {
  tune -- sh -c '"$PROGRAM"
    case $HONE_TUNE_STEP:$VK_HONE_OPTIMIZER_TUNING in
      measure:*) echo both ;;
      time:off) echo untuned ;;
      *) echo rewritten ;;
    esac'
  has out 'refused: the output changed'
  has out '; 4 runs\.$'
}

test_level_fast_judges_frames_and_only_reports_other_output() {
  tune --level fast -- "$PROGRAM" --floats --faulty 1 --move 2
  has out ' kept$'
  has out 'no channel of 1 frame moved by more than 2 of 255'
  has out 'The output changed, which level fast allows'
  has $own '^shader [0-9a-f]{16} fast'
  tune --level fast -o file.txt -- "$PROGRAM" --floats --faulty 1 --move 3
  has out 'refused: the output changed'
  has out 'moved by 3 of 255, and 2 is allowed by --tolerance'
  tune --level fast --tolerance 3 -o file.txt -- "$PROGRAM" --floats --faulty 1 --move 3
  has out ' kept$'
}

test_level_safe_lets_no_frame_move() {
  tune -- sh -c '"$PROGRAM" --faulty 1 --move 1 >/dev/null'
  has out 'refused: the output changed'
}

test_level_safe_says_what_fast_could_try() {
  tune -- "$PROGRAM" --floats --shaders 2
  has out '^2 shaders, 0 with steady values that level safe may fold, 0 made faster; 1 run\.$'
  has out '^--level fast could try 2 shaders, with 100% of the GPU time'
}

test_a_later_session_loses_nothing() {
  tune -- "$PROGRAM"
  cp $own before.txt
  tune -- sh -c '"$PROGRAM" && echo >>runs && [ "$(wc -l <runs)" != 2 ]'
  has out 'refused: the program failed'
  tune -- "$PROGRAM" --percent 100
  tune -- "$PROGRAM" --faulty 1
  cmp before.txt $own
  tune -- "$PROGRAM" --width 7
  for width in 7 24; do
    exits 0 "$HONE" run -- "$PROGRAM" --width $width
    has err 'guarded runs: 12$'
  done
}

test_sessions_that_end_together_keep_each_others_entries() {
  local first
  for first in 0 1 2 3 4 5; do
    "$HONE" tune -o file.txt -- "$PROGRAM" --first $first &>log$first &
  done
  wait
  exits 0 "$HONE" run --tuning file.txt -- "$PROGRAM" --shaders 6
  has err 'guarded runs: 12 12 12 12 12 12$'
}

test_every_run_gets_the_input() {
  echo 7 | tune -o piped.txt -- "$PROGRAM" --read
  has piped.txt 'when 0.2\+0=7$'
  echo 9 >width
  tune -o redirected.txt -- "$PROGRAM" --read <width
  has redirected.txt 'when 0.2\+0=9$'
  tune -o endless.txt -- "$PROGRAM" --read < <(yes 11 || true)
  has endless.txt 'when 0.2\+0=11$'
  mkfifo silent
  tune -o silent.txt -- "$PROGRAM" <>silent
  has silent.txt 'when 0.2\+0=24$'
  [[ -z $(ls tmp) ]]
}

test_a_program_in_the_background_is_awaited() {
  tune -- sh -c 'setsid sh -c "sleep 0.3; $PROGRAM" &'
  has err 'waiting for what the program left in the background'
  has out ' kept$'
}

test_a_single_run_of_ab_awaits_it_too() {
  exits 0 "$HONE" ab --once -- sh -c 'setsid sh -c "sleep 0.3; $PROGRAM" &'
  has err 'waiting for what the program left in the background'
  has out '^GPU time +[0-9.]+ s '
}

test_one_that_never_ends_is_stopped() {
  exits 1 "$HONE" tune --seconds 0.5 -- sh -c 'setsid sleep 60 & echo $! >process'
  has err 'never saw a device before the program was stopped'
  [[ ! -e /proc/$(<process) ]]
}

test_a_program_that_is_stopped_is_tuned() {
  tune --seconds 1 -- "$PROGRAM" --rounds 1000000000
  has out ' 4.00x .* kept$'
  has out '; 2 runs\.$'
}

test_a_program_that_the_user_ends_with_a_signal_has_not_failed() {
  tune -- sh -c '"$PROGRAM"; kill $$'
  has out ' 4.00x .* kept$'
}

test_the_budget_bounds_all_runs() {
  tune --budget 5 -- sh -c '"$PROGRAM"; sleep 60'
  has out ' kept$'
  has out '; 2 runs\.$'
}

test_memory_follows_the_shaders_that_run() {
  tune -- sh -c '"$PROGRAM" --idle 1000 --memory 2>>memory'
  has out '^1 shader, 1 with steady values, 1 made faster'
  head -n 2 memory | has /dev/stdin 'device 2 MiB$'
}

test_mistakes_are_named_before_any_work() {
  echo 'my notes' >notes.txt
  exits 1 "$HONE" tune -o notes.txt -- touch ran
  has err 'cannot add to notes.txt: line 1: it does not start with'
  [[ $(<notes.txt) == 'my notes' && ! -e ran ]]
  exits 2 "$HONE" tune --level off -- true
  exits 2 "$HONE" tune --tolerance 1 -- true
  has err 'needs --level fast'
  exits 1 "$HONE" tune -- false
  has err 'ended with status 1'
  exits 1 "$HONE" tune -- true
  has err 'never saw a device'
}

test_a_file_that_cannot_be_written_is_named_before_measuring() {
  mkdir -p "${own%/*}"
  touch $own
  chmod a-w $own
  exits 1 "$HONE" tune -- "$PROGRAM"
  has err 'cannot write .*mock-program.txt'
  lacks err 'run 2'
  exits 1 "$HONE" tune -o $own -- "$PROGRAM"
  has err 'cannot write .*mock-program.txt'
  lacks err 'run 1'
}

run_tests "$@"
