#!/usr/bin/env bash
# hone ab --once, on a program whose times are scripted.
source "$(dirname "$0")/../support/harness.sh"
needs jq

program=$SOURCE/tests/cli/scripted_program.sh

# Blur takes a quarter of its time with Hone, and sky twice as much.
both='turns 1 pipelines 20 4000 1000 "\"pipelines\":[1],\"gpu_ns\":100000"
  turns 2 pipelines 20 1000 2000 "\"pipelines\":[2],\"gpu_ns\":60000"
  turns 3 all_work 20 5000 3000 "\"gpu_ns\":160000"'

test_verdicts() {
  exits 0 "$HONE" ab --once --json ab.json --profile ab.jsonl -- "$program" "echo >>runs; $both"
  [[ $(wc -l <runs) == 1 && -z $(ls tmp) ]]
  head -n 1 out | has /dev/stdin '^Hone helped: GPU time 1.67 times faster.$'
  has out '^one run, in which the sides took turns$'
  has out '^GPU time +200 us +120 us +0.600 +0.600 to 0.600 +faster'
  has out '^blur: 62% of GPU time$'
  has out 'hone_optimizer.skip_shaders = 00000000000000bb$'
  lacks out '^ *(creation|wall) time|damaged'
  json_is ab.json '[.once, .lead, .lacks_turns, .later, .output]' '[true,"gpu_time",false,null,"not compared"]'
  json_is ab.json '[.pipelines[] | .name, .gpu_time.ratio, .gpu_time.verdict]' \
    '["blur",0.25,"faster","sky",2,"slower"]'
  exits 0 "$HONE" report ab.jsonl --json again.json
  cmp ab.json again.json
}

test_the_layer_is_told_to_take_turns_and_nothing_else() {
  HONE_ADAPTIVE=true HONE_CHECK_FRAMES=5 exits 0 "$HONE" ab --once -- "$program" 'env >seen'
  has seen '^HONE_TWINS=1$'
  has seen '^VK_HONE_OPTIMIZER_ADAPTIVE=false$'
  has seen '^VK_HONE_OPTIMIZER_CHECK_FRAMES=,$'
  has seen "^MESA_SHADER_CACHE_DIR=$PWD/tmp/"
  has out '^Inconclusive: no work ran often enough'
}

test_frames_lead_and_are_given_one_by_one() {
  exits 0 "$HONE" ab --once -- "$program" "$both"'
    turns 4 frame_time 8 90 90; turns 5 frame_time 20 40000000 20000000'
  has out '^Hone helped: frame time 2 times faster, GPU time 1.67 times faster.$'
  has out '^frame time +20.0 ms +10.0 ms'
}

test_whole_frames_stand_in_where_passes_find_no_like() {
  exits 0 "$HONE" ab --once -- "$program" \
    'turns 1 all_work 20 10 10 "\"gpu_ns\":30000"; turns 2 frame_work 20 2000 1000'
  has out '^GPU time +40.0 us +20.0 us .* faster'
}

test_the_last_record_counts() {
  exits 0 "$HONE" ab --once -- "$program" \
    'turns 3 all_work 9 1000 9000 "\"gpu_ns\":1000"; '"$both"
  has out '^GPU time +200 us +120 us'
}

test_pipelines_with_one_key_share_a_row() {
  exits 0 "$HONE" ab --once --json ab.json -- "$program" "$both"'
    pipeline 7 blur 00000000000000aa 0
    turns 4 pipelines 20 4000 3000 "\"pipelines\":[7],\"gpu_ns\":140000"'
  json_is ab.json '.pipelines[0] | [.name, .gpu_share, .gpu_time.ratio]' '["blur",0.8,0.5]'
}

test_sets_without_a_row_of_their_own_share_one() {
  exits 0 "$HONE" ab --once --json ab.json -- "$program" '
    for id in {10..19}; do
      pipeline $id other 00000000000000$id 0
      turns $id pipelines 20 300 100 "\"pipelines\":[1,$id],\"gpu_ns\":4000"
    done'
  json_is ab.json '.pipelines[0] | [.name, .gpu_share, .gpu_time.verdict]' \
    '["3 other sets of pipelines",0.3,"faster"]'
}

test_a_short_run_gives_no_verdict() {
  exits 0 "$HONE" ab --once --json ab.json -- "$program" 'turns 1 all_work 3 900 100 "\"gpu_ns\":3000"'
  has out '^Inconclusive: .* a run about 3 times as long to decide the GPU time'
  json_is ab.json '.gpu_time | [.verdict, .low, .runs_needed]' '["inconclusive",null,3]'
}

test_work_that_cannot_take_turns() {
  local fixed='turns 1 pipelines 20 9 1 "\"pipelines\":[1],\"gpu_ns\":900,\"fixed_ns\":800"'
  exits 1 "$HONE" ab --once --json ab.json -- "$program" "$fixed"'
    turns 2 all_work 20 9 1 "\"gpu_ns\":1000,\"fixed_ns\":800"; turns 3 frame_time 20 9 9'
  has out '^The sides could not take turns in 80% of the GPU time.*without --once'
  has out '^  could not take turns'
  json_is ab.json '[.lacks_turns, .pipelines[0].lacks_turns, .gpu_time.ratio, .frame_time.ratio]' \
    '[true,true,null,null]'
  exits 0 "$HONE" ab --once -- "$program" "$fixed"'
    turns 2 all_work 20 9 1 "\"gpu_ns\":8000,\"fixed_ns\":800"'
  has out '^10% of the GPU time could not take turns'
}

test_whatever_ends_the_program_ends_the_measurement() {
  local ending limit
  for ending in 'kill -KILL $$' 'kill -TERM $$' 'kill -TERM $PPID; exec sleep 60'; do
    exits 0 "$HONE" ab --once --profile ab.jsonl -- "$program" "$both; $ending"
    has out '^Hone helped: GPU time 1.67'
    has ab.jsonl '"type":"turns"'
    [[ -z $(ls tmp) ]]
    rm ab.jsonl
  done
  for limit in --seconds --budget; do
    exits 1 "$HONE" ab --once $limit 0.1 --profile ab.jsonl -- sleep 60
    has ab.jsonl '"stopped":true'
  done
}

test_a_failure_is_reported_with_the_times_so_far() {
  exits 1 "$HONE" ab --once -- "$program" "$both; echo oh no >&2; exit 3"
  has out '^The program failed, with exit status 3'
  has out '^GPU time +200 us +120 us'
  has err '^oh no'
  exits 1 "$HONE" ab --once -- true
  has out '^The layer never ran'
}

test_damaged_records_are_skipped() {
  exits 0 "$HONE" ab --once -- "$program" "$both"'
    turns 3 all_work 33 1 9; record turns "\"id\":3,\"of\":\"all_work\",\"batches\":[[1]]"
    turns 9 later_kind 20 1 9'
  has out '^GPU time +200 us +120 us'
  has out '^Skipped 2 damaged lines'
}

test_options_for_several_runs_are_refused() {
  exits 2 "$HONE" ab --once --runs 3 -- "$program"
  has err '--once cannot be used with --runs'
}

run_tests "$@"
