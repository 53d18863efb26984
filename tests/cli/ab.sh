#!/usr/bin/env bash
# hone ab, on a program whose times are scripted.
source "$(dirname "$0")/../support/harness.sh"
needs jq

program=$SOURCE/tests/cli/scripted_program.sh

test_verdicts() {
  exits 0 "$HONE" ab --runs 3 --json ab.json --profile ab.jsonl -- "$program"
  has err 'run 3/3'
  has out '^GPU time +500 us +300 us +0.600 +0.600 to 0.600 +faster'
  has out 'hone_optimizer.skip_shaders = 00000000000000bb$'
  json_is ab.json '[.gpu_time.verdict, .creation_time.verdict]' '["faster","no difference"]'
  json_is ab.json '.wall_time | keys' '["a_ns","b_ns","high","low","pairs","ratio","verdict"]'
  json_is ab.json '[.pipelines[] | .name, .gpu_time.verdict]' '["blur","faster","sky","slower"]'
  json_is ab.json '[.format, .layer_ran, .exit_status, .output]' '[1,true,"same","same"]'
  [[ -z $(ls tmp) ]]

  exits 0 "$HONE" report ab.jsonl --json again.json
  cmp ab.json again.json
}

test_same_sides() {
  exits 0 "$HONE" ab --runs 3 --level off --json ab.json -- "$program"
  json_is ab.json '[.gpu_time.verdict, .skip_shaders]' '["no difference",null]'
}

test_one_run_gives_no_verdict() {
  exits 0 "$HONE" ab --runs 1 -- "$program"
  has out '^GPU time .* too few runs'
}

test_more_frames_are_not_more_time() {
  FRAMES_B=900 exits 0 "$HONE" ab --runs 2 --json ab.json -- "$program"
  json_is ab.json '[.gpu_time.a_ns, .gpu_time.b_ns]' '[500000,300000]'
}

test_sides_alternate_after_a_warm_up() {
  echo 'hone_optimizer.passes = +replicate' >vk_layer_settings.txt
  exits 0 "$HONE" ab --runs 3 --level fast -- "$program" \
    'echo "$VK_HONE_OPTIMIZER_LEVEL${VK_HONE_OPTIMIZER_PASSES:-}" >>order'
  [[ $(xargs <order) == 'off, fast off, fast fast off, off, fast' ]]
}

test_cache() {
  export MESA_SHADER_CACHE_DIR=$HOME/cache MESA_SHADER_CACHE_DISABLE=true
  local count='echo $MESA_SHADER_CACHE_DISABLE$(ls "$MESA_SHADER_CACHE_DIR" | wc -l) >>seen
               touch "$MESA_SHADER_CACHE_DIR/$$"'
  exits 0 "$HONE" ab --runs 2 -- "$program" "$count"
  [[ $(sort -u seen) == false0 ]]
  rm seen
  exits 0 "$HONE" ab --runs 2 --cache warm -- "$program" "$count"
  [[ $(xargs <seen) == 'false0 false0 false1 false1 false2 false2' ]]
  exits 0 "$HONE" ab --runs 1 --program-cache -- "$program" 'touch "$XDG_CACHE_HOME/own"'
  [[ -z $(ls home) ]]
}

test_translator_caches_are_private() {
  local variables=(DXVK_SHADER_CACHE_PATH DXVK_STATE_CACHE_PATH VKD3D_SHADER_CACHE_PATH) variable
  for variable in "${variables[@]}"; do export "$variable=$HOME"; done
  exits 0 "$HONE" ab --runs 1 -- "$program" "for name in ${variables[*]}"'; do
    [[ ! -e ${!name}/$name ]] && touch "${!name}/$name" || exit; done'
  exits 1 "$HONE" bisect -- sh -c 'touch "$VKD3D_SHADER_CACHE_PATH/cache"'
  [[ -z $(ls home) ]]
  VKD3D_SHADER_CACHE_PATH=0 exits 0 "$HONE" ab --runs 1 -- "$program" \
    '[[ $VKD3D_SHADER_CACHE_PATH == 0 ]]'
}

# The hole in the file takes no room, and reads as one damaged line.
test_runs_of_any_size() {
  exits 0 "$HONE" ab --runs 1 --json ab.json -- "$program" '[[ $level == off ]] ||
    truncate -s 1100M "$VK_HONE_OPTIMIZER_PROFILE"; pipeline 3 last 00000000000000cc 10'
  json_is ab.json '[.gpu_time.a_ns, .gpu_time.b_ns]' '[501000,301000]'
}

test_mistakes_are_found_before_the_runs() {
  touch kept.json
  chmod a-w kept.json
  exits 1 "$HONE" ab --json kept.json -- touch ran
  has err 'cannot write kept.json: Permission denied'
  exits 2 "$HONE" ab --json both --html both -- touch ran
  [[ ! -e ran ]]
  HONE_LEVLE=fast exits 0 "$HONE" ab --runs 1 -- "$program"
  has err 'HONE_LEVLE: unknown setting'
}

test_differences_are_reported() {
  exits 1 "$HONE" ab --runs 2 -- "$program" 'echo $level'
  has out 'The output differs'
  exits 1 "$HONE" ab --runs 2 --compare picture -- "$program" 'echo $level >picture'
  has out 'The output differs'
  exits 1 "$HONE" ab --runs 2 --compare absent -- "$program"
  has err 'cannot compare absent: No such file'
  exits 0 "$HONE" ab --runs 2 -- "$program" 'echo $$'
  has out 'The output varies even without Hone'
  exits 1 "$HONE" ab --runs 2 -- "$program" '[[ $level == off ]] || kill -KILL $$'
  has out 'exit status differs: 0 without Hone and 137 with it'
  exits 1 "$HONE" ab --runs 2 -- "$program" 'echo no display >&2; exit 3'
  has out 'failed on both sides, with exit status 3'
  has err 'no display'
}

test_layer_never_ran() {
  exits 1 "$HONE" ab --runs 2 --json ab.json -- true
  has out 'The layer never ran'
  json_is ab.json '[.layer_ran, .gpu_time.verdict]' '[false,"no difference"]'
  exits 1 "$HONE" ab -- ./missing
  has err 'cannot run ./missing: No such file'
}

is_running() {
  grep -qs '^State:[^Z]*$' "/proc/$1/status"
}

await_end_of() {
  for _ in {1..100}; do
    is_running "$1" || return 0
    sleep 0.05
  done
  fail "process $1 was left running"
}

# A busy machine needs a longer limit before all four runs get as far as starting their child.
test_time_limit_stops_children_too() {
  local seconds status
  for seconds in 0.4 3 20; do
    : >children
    status=0
    "$HONE" ab --runs 1 --seconds $seconds --json ab.json -- \
      "$program" 'sleep 60 & echo $! >>children; wait' >out 2>err || status=$?
    (($(wc -l <children) < 4)) || break
  done
  [[ $status == 0 && $(wc -l <children) == 4 ]] || fail "status $status, or too few children"
  lacks err 'Sanitizer|runtime error'
  json_is ab.json '[.stopped, .wall_time.a_ns]' '[true,null]'
  while read -r child; do await_end_of "$child"; done <children
}

test_interruption_tidies_up() {
  exits 143 "$HONE" ab -- "$program" 'echo $$ >child; kill -TERM $PPID; exec sleep 60'
  await_end_of "$(cat child)"
  [[ -z $(ls tmp) ]]
}

test_interruption_keeps_the_finished_runs() {
  exits 143 "$HONE" ab --profile ab.jsonl -- "$program" \
    'echo >>runs; (($(wc -l <runs) < 7)) || { kill -TERM $PPID; exec sleep 60; }'
  has out '^2 runs without Hone and 2 with it'
  exits 0 "$HONE" report ab.jsonl
  has out '^GPU time +500 us +300 us'
}

# The report blocks on a pipe that nobody reads, after the JSON file is written.
test_interruption_while_reporting() {
  local status=0
  mkfifo page
  "$HONE" ab --runs 1 --json ab.json --html page -- "$program" 2>err &
  while [[ ! -e ab.json ]] && is_running $!; do sleep 0.05; done
  kill -TERM $!
  await_end_of $!
  wait $! || status=$?
  [[ $status == 143 && -z $(ls tmp) ]]
}

run_tests "$@"
