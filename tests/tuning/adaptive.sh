#!/usr/bin/env bash
# adaptive=true over several launches, on the mock driver's exact clock.
source "$(dirname "$0")/../support/harness.sh"

own=home/.local/share/hone/tuning/mock-program.txt

launch() {
  HONE_ADAPTIVE=true HONE_LOG=summary exits 0 "$PROGRAM" "$@"
}

test_the_third_launch_is_tuned_and_has_no_hooks() {
  launch --threads 4
  has err 'adaptive: this launch observes'
  has $own '^trial [0-9a-f]{16} safe 3$'
  launch --threads 4
  has err 'adaptive [0-9a-f]{16} kept: 4.00x$'
  lacks $own '^trial'
  cp $own before.txt
  for _ in 1 2 3; do
    launch
    has err '^no hooks; guarded runs: 12$'
  done
  cmp before.txt $own
  exits 0 "$PROGRAM"
  has err 'guarded runs: 12$'
}

test_a_loser_is_not_tried_again() {
  launch --percent 100
  launch --percent 100
  has $own '^tried [0-9a-f]{16} safe  # dropped: no gain$'
  for _ in 1 2 3; do
    launch
    has err '^no hooks; guarded runs: 0$'
  done
}

test_a_lead_early_in_a_launch_does_not_decide() {
  launch
  launch --later 200
  has $own '^tried [0-9a-f]{16} safe  # dropped: slower$'
  launch
  has err '^no hooks; guarded runs: 0$'
}

test_short_launches_add_up() {
  launch
  launch --rounds 5
  has err 'stays on trial'
  has $own '^  times [0-9]+/[0-9]+$'
  launch --rounds 5
  has err 'kept: 4.00x'
}

test_a_new_shader_is_tuned_in_its_turn() {
  launch
  launch
  launch --shaders 2
  has err '^no hooks; guarded runs: 12 0$'
  launch --shaders 2
  has err 'this launch observes'
  launch --shaders 2
  launch --shaders 2
  has err '^no hooks; guarded runs: 12 12$'
}

test_shaders_that_never_run_are_seldom_looked_at() {
  local hooked=0
  for _ in {1..12}; do
    launch --idle 3
    ! grep -q '^hooked' err || ((++hooked))
  done
  ((hooked == 3))
  [[ $(grep -c '^shader\|^tri' $own) == 1 ]]
}

test_a_trial_whose_shader_stays_away_ends() {
  launch
  for _ in 1 2 3; do
    launch --first 5
    has err 'this launch measures'
  done
  lacks $own '^tri'
}

test_it_leaves_the_rest_of_the_file_alone() {
  export HONE_TUNING=file.txt
  launch
  launch
  sed -i 's/^rest.*/# mine/' file.txt
  cp file.txt before.txt
  launch --shaders 2 --width 7
  launch --shaders 2 --width 7
  cmp -n "$(wc -c <before.txt)" before.txt file.txt
  [[ $(grep -c '^shader' file.txt) == 2 ]]
}

test_a_named_file_is_made_and_a_damaged_one_is_kept() {
  HONE_TUNING=folder/file.txt launch
  lacks err warning
  has folder/file.txt '^trial'
  echo 'my notes' >notes.txt
  HONE_TUNING=notes.txt launch
  has err '^no hooks'
  [[ $(<notes.txt) == 'my notes' ]]
  HONE_TUNING=off launch
  has err 'adaptive is off'
  [[ ! -e $own ]]
}

test_a_file_that_cannot_be_written_costs_nothing_and_is_still_used() {
  launch
  launch
  sed -i '/^rest/d' $own
  chmod a-w $own
  launch --shaders 2
  has err 'adaptive is off: cannot write .*mock-program.txt'
  has err '^no hooks; guarded runs: 12 0$'
}

run_tests "$@"
