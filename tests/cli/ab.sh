#!/usr/bin/env bash
# hone ab, on a program whose times are scripted.
source "$(dirname "$0")/../support/harness.sh"
needs jq

program=$SOURCE/tests/cli/scripted_program.sh

test_verdicts() {
  exits 0 "$HONE" ab --runs 3 --json ab.json --profile ab.jsonl -- "$program"
  has err 'run 3/3, with Hone, about [0-9]+ s left'
  head -n 1 out | has /dev/stdin '^Hone helped.* GPU time 1.67 times faster'
  has out '^GPU time +500 us +300 us +0.600 +0.600 to 0.600 +faster'
  has out 'hone_optimizer.skip_shaders = 00000000000000bb$'
  json_is ab.json '[.gpu_time.verdict, .creation_time.verdict]' '["faster","no difference"]'
  json_is ab.json '.wall_time | keys' \
    '["a_ns","b_ns","high","low","pairs","ratio","runs_needed","verdict"]'
  json_is ab.json '.frame_time.verdict' inconclusive
  json_is ab.json '[.pipelines[] | .name, .gpu_time.verdict]' '["blur","faster","sky","slower"]'
  json_is ab.json '[.format, .layer_ran, .exit_status, .output]' '[2,true,"same","same"]'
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

test_more_work_is_not_more_time() {
  FRAMES_B=900 exits 0 "$HONE" ab --runs 2 --json ab.json -- "$program"
  json_is ab.json '.gpu_time | [.a_ns, .b_ns, .verdict]' '[500000,300000,"inconclusive"]'
  has out '^GPU time .* inconclusive, unequal work'
}

test_stopped_runs_are_scaled_to_the_same_frames() {
  FRAMES_B=300 exits 0 "$HONE" ab --runs 2 --profile ab.jsonl -- "$program" \
    'present $(yes 10 | head -n $frames)
    [[ $level == off ]] || pipeline 3 later 00000000000000cc 0'
  sed 's/"stopped":false/"stopped":true/' ab.jsonl | exits 0 "$HONE" report -
  has out '^GPU time +500 us +300 us .* faster'
  has out '^creation time +1.00 us +1.00 us .* no difference'
}

# With Hone there are a sixth fewer passes, which take as long together.
test_culling_is_not_a_loss() {
  local culling='blur=6000 sky=6000 frames=100; [[ $level != off ]] || blur=5000 sky=5000 frames=120
    sed -i /gpu_ns/d "$VK_HONE_OPTIMIZER_PROFILE"
    pipeline 3 near 00000000000000cc $blur; pipeline 4 far 00000000000000dd $sky'
  exits 0 "$HONE" ab --runs 3 --json ab.json -- "$program" "$culling"
  json_is ab.json '[.gpu_time.ratio, .gpu_time.verdict, .skip_shaders]' '[1,"inconclusive",null]'
  exits 0 "$HONE" ab --runs 3 --json ab.json -- "$program" "$culling; present 10 10"
  json_is ab.json '[.gpu_time.ratio, .gpu_time.verdict, .skip_shaders]' '[1,"no difference",null]'
}

test_frames() {
  exits 0 "$HONE" ab --runs 2 --json ab.json -- "$program" 'present $(yes 16 | head -n 197)
    if [[ $level == off ]]; then present 100 300 40; else present 16 30 50; fi'
  has out '^frame time +16.0 ms +16.0 ms .* no difference'
  has out '^worst 1% of frames +200 ms +40.0 ms .* faster'
  has out '^hitches \(over 32.0 ms\) +3 +1$'
  json_is ab.json '[.frame_time.b_ns, .frame_time.verdict, .frames.a.count]' \
    '[16000000,"no difference",200]'
  json_is ab.json '.frames | .step_ns as $step | .a | [(.longest_frame_ns | index(3e8)),
    (.creation_ns | index(1000))] | map(. * $step / 1e8 | round)' '[42,5]'
}

test_pictures() {
  exits 0 "$HONE" ab --runs 1 --json ab.json -- "$program" \
    'picture 1 aa; picture 10 $$; picture 2 $level'
  has out 'pixels are the same in 1 checked frame'
  has out 'varies from run to run in 1 of 2 checked frames'
  local wrong='[[ $level == off ]] && picture 7 aa || picture 7 bb'
  exits 1 "$HONE" ab --runs 1 --check-frames 7 --json ab.json -- "$program" "$wrong"
  has out '^The picture differs .* in frame 7'
  json_is ab.json '[.pictures, .output]' '["different","different"]'
}

test_only_untimed_runs_read_pictures() {
  exits 0 "$HONE" ab --runs 1 -- "$program" 'echo "$VK_HONE_OPTIMIZER_CHECK_FRAMES" >>seen'
  [[ $(xargs <seen) == '1,10,100,1000 1,10,100,1000 , , , ,' ]]
}

# Wall time is real, so these runs are stopped at the limit, which leaves it out.
test_a_clear_answer_ends_the_runs() {
  local seconds
  for seconds in 0.3 2; do
    "$HONE" ab --cache cold --seconds $seconds --json ab.json --profile ab.jsonl -- \
      "$program" 'sleep 60' >out 2>err && [[ $(jq .a_runs ab.json) == 5 ]] && break
  done
  json_is ab.json '[.a_runs, .b_runs, .gpu_time.verdict]' '[5,5,"faster"]'
  has out 'ended early, because the answer was clear'
  "$HONE" report ab.jsonl --json - | cmp - ab.json
}

# The second pair of timed runs would never end. A busy machine needs longer to get that far.
test_budget() {
  local seconds
  for seconds in 3 30; do
    : >runs
    "$HONE" ab --cache cold --budget $seconds --json ab.json -- "$program" \
      'echo >>runs; (($(wc -l <runs) < 6)) || sleep 600' >out 2>err && break
  done
  json_is ab.json '[.a_runs, .b_runs, .stopped]' '[1,1,false]'
  has out 'ended at the time budget'
  exits 1 "$HONE" ab --budget 0.1 -- sleep 600
  has err 'the budget ran out before the first pair'
}

test_a_failed_warm_up_ends_the_trial() {
  exits 1 "$HONE" ab --json ab.json -- "$program" \
    'echo >>runs; echo loading; echo no display >&2; exit 3'
  has out '^The program failed even without Hone, with exit status 3'
  has err '^loading$'
  has err '^no display$'
  [[ $(wc -l <runs) == 1 ]]
  exits 1 "$HONE" ab --json ab.json -- "$program" 'echo >>runs; [[ $level == off ]]'
  json_is ab.json .exit_status different
  [[ $(wc -l <runs) == 3 ]]
}

test_a_stale_file_is_not_output() {
  exits 0 "$HONE" ab --runs 2 --compare picture --json ab.json -- "$program" 'echo same >picture'
  json_is ab.json '[.output, .warnings]' '["same",[]]'
  exits 1 "$HONE" ab --runs 2 --compare picture -- "$program" \
    '[[ $level != off ]] || echo same >picture'
  has out 'The output differs'
  has out 'Not every run wrote picture'
  exits 0 "$HONE" ab --runs 2 --compare picture --json ab.json -- "$program"
  has out 'No run wrote picture'
  json_is ab.json .output 'not compared'
  has picture same
}

test_sides_alternate_after_a_warm_up() {
  echo 'hone_optimizer.passes = +replicate' >vk_layer_settings.txt
  exits 0 "$HONE" ab --runs 3 --cache cold --level fast -- "$program" \
    'echo "$VK_HONE_OPTIMIZER_LEVEL${VK_HONE_OPTIMIZER_PASSES:-}" >>order'
  [[ $(xargs <order) == 'off, fast off, fast fast off, off, fast' ]]
}

# count_files MODE EXPECTED: how many files each run found in the driver's cache and the layer's.
count_files() {
  rm -f seen
  exits 0 "$HONE" ab --runs 2 --cache "$1" -- "$program" '
    [[ $MESA_SHADER_CACHE_DISABLE == false ]] || exit
    driver=$MESA_SHADER_CACHE_DIR/driver layer=$VK_HONE_OPTIMIZER_CACHE_DIR
    mkdir -p "$driver" "$layer"
    echo "$(ls "$driver" | wc -l)$(ls "$layer" | wc -l)${HONE_DISABLE:+-}" >>seen
    touch "$driver/$$"
    [[ -n ${HONE_DISABLE:-} ]] || touch "$layer/$$"'
  [[ $(xargs <seen) == "$2" ]] || fail "with $1, the runs saw: $(xargs <seen)"
}

test_cache() {
  export MESA_SHADER_CACHE_DIR=$HOME/cache MESA_SHADER_CACHE_DISABLE=true HONE_CACHE_DIR=$HOME/own
  count_files everyday '00 00 00 00 11 11 00 00 11 11'
  count_files cold '00 00 00 00 00 00'
  count_files warm '00 00 11 11 22 22'
  count_files precompiled '00- 10 10 10 10 21 21 10 10 21 21'
  exits 0 "$HONE" ab --runs 1 --program-cache -- "$program" 'touch "$XDG_CACHE_HOME/own"'
  [[ -z $(ls home) ]]
  exits 0 "$HONE" ab --runs 1 --cache-dir off -- "$program" '[[ $VK_HONE_OPTIMIZER_CACHE_DIR == off ]]'
  exits 2 "$HONE" ab --cache hot -- true
}

test_bisect_and_tune_start_each_run_without_caches() {
  export MESA_DISK_CACHE_READ_ONLY_FOZ_DBS=steam
  local command check='for folder in "$MESA_SHADER_CACHE_DIR" "$VK_HONE_OPTIMIZER_CACHE_DIR" \
    "$XDG_CACHE_HOME"; do [ ! -e "$folder/used" ] || echo "$folder" >>served; done
    mkdir "$VK_HONE_OPTIMIZER_CACHE_DIR" && touch "$VK_HONE_OPTIMIZER_CACHE_DIR/used" \
      "$MESA_SHADER_CACHE_DIR/used" "$XDG_CACHE_HOME/used" && echo >>runs
    printf %s "$MESA_DISK_CACHE_READ_ONLY_FOZ_DBS" >>served
    [ "$VK_HONE_OPTIMIZER_LEVEL" = off ]'
  for command in bisect tune; do
    exits 1 "$HONE" $command --program-cache -- sh -c "$check"
  done
  [[ $(wc -l <runs) == 4 && ! -s served && -z $(ls -A home) ]]
}

# Each run lists the databases that a driver would find, and writes to the driver's own.
test_read_only_databases_are_kept() {
  local gpu=mesa_shader_cache_sf/build/gpu nvidia=GLCache/build/gpu name
  mkdir -p steam/{$gpu/game,$nvidia}
  for name in $gpu/{named,game/listed,unnamed,foz_cache}{,_idx}.foz top{,_idx}.foz \
    $nvidia/{merged,own}.{bin,toc}; do
    echo "${name##*/}" >"steam/$name"
  done
  echo game/listed >list
  cp -r steam before
  export MESA_GLSL_CACHE_DIR=steam MESA_DISK_CACHE_READ_ONLY_FOZ_DBS=named,absent,../../../top
  export MESA_DISK_CACHE_READ_ONLY_FOZ_DBS_DYNAMIC_LIST=$PWD/list
  export __GL_SHADER_DISK_CACHE_PATH=$PWD/steam __GL_SHADER_DISK_CACHE_READ_ONLY_APP_NAME='a;merged'
  local look='echo "$MESA_DISK_CACHE_READ_ONLY_FOZ_DBS" \
    $(find -L "$MESA_SHADER_CACHE_DIR" -type f -exec cat {} + | grep -v _idx | sort) >>seen
    [[ ! -d $MESA_SHADER_CACHE_DIR/'$gpu' ]] || : >"$MESA_SHADER_CACHE_DIR/'$gpu'/foz_cache.foz"'
  for name in everyday warm precompiled; do
    exits 0 "$HONE" ab --runs 1 --cache $name -- "$program" "$look"
    has out 'Both sides had 4 read-only databases'
  done
  [[ $(sort -u seen) == 'named,absent,../../../top listed.foz merged.bin merged.toc named.foz top.foz unnamed.foz' ]]
  rm seen
  exits 0 "$HONE" ab --runs 1 --cache cold -- "$program" "$look"
  [[ -z $(sort -u seen) ]]
  MESA_DISK_CACHE_READ_ONLY_FOZ_DBS=foz_cache exits 0 "$HONE" ab --runs 1 -- "$program" "$look"
  has seen '^foz_cache foz_cache.foz'
  diff -r before steam
}

# With Hone, a pipeline compiles sooner, but is slower to find in a full cache.
test_later_launches_stand_beside_the_first() {
  local compile='ns=8000; [[ $level == off ]] || ns=2000
    if [[ -e $MESA_SHADER_CACHE_DIR/full ]]; then
      ns=1000; [[ $level == off ]] || ns=5000
      echo found
    fi
    touch "$MESA_SHADER_CACHE_DIR/full"
    record pipeline "\"id\":3,\"key\":\"uber\",\"driver_ns\":$ns"'
  exits 0 "$HONE" ab --runs 3 --json ab.json --profile ab.jsonl -- "$program" "$compile"
  head -n 1 out | has /dev/stdin \
    'in part: .*creation time 3 times faster.* on a first launch.*, but .*creation time 3 times slower on a later'
  sed -n '/^First launch/,/^$/p' out | has /dev/stdin '^creation time +9.00 us +3.00 us .* faster'
  sed -n '/^Later launch/,/^$/p' out | has /dev/stdin '^creation time +2.00 us +6.00 us .* slower'
  has out '^  creation time, later +1.00 us +5.00 us'
  json_is ab.json '[.a_runs, .output, .creation_time.verdict, .later.creation_time.verdict]' \
    '[3,"same","faster","slower"]'
  json_is ab.json '.pipelines[] | select(.key == "uber") | [., .later | .creation_time.b_ns]' \
    '[2000,5000]'
  "$HONE" report ab.jsonl --json - | cmp - ab.json
  exits 0 "$HONE" ab --runs 2 --cache cold --json ab.json -- "$program" "$compile"
  json_is ab.json '[.later, .pipelines[0].later]' '[null,null]'
}

test_a_fault_on_later_launches_is_found() {
  exits 1 "$HONE" ab --runs 1 -- "$program" \
    '[[ ! -e $MESA_SHADER_CACHE_DIR/full ]] || echo $level; touch "$MESA_SHADER_CACHE_DIR/full"'
  has out '^On later launches: The output differs'
}

# odd_runs PATTERN: the runs with these numbers have another output. 3 to 6 are A, B, B and A.
odd_runs() {
  rm -f runs
  exits 0 "$HONE" ab --runs 2 --cache cold --json ab.json --profile ab.jsonl -- "$program" \
    'echo >>runs; [[ ! $(wc -l <runs) =~ ^('"$1"')$ ]] || echo odd'
}

test_output_that_agrees_by_chance_is_not_blamed() {
  odd_runs '4|5|8|10'
  json_is ab.json '[.output, .a_runs, .gpu_time.pairs]' '["varies",2,2]'
  [[ $(wc -l <runs) == 10 ]]
  odd_runs 4
  has out 'unusual in 1 of 12 runs with Hone, and in none of 12 without it'
  json_is ab.json .output 'not compared'
  "$HONE" report ab.jsonl --json - | cmp - ab.json
  rm runs
  exits 1 "$HONE" ab --runs 2 --cache cold -- "$program" 'echo >>runs; (($(wc -l <runs) != 4))'
  has out '^The exit status was 1 in 1 of 12 runs with Hone.*may be chance'
}

test_translator_caches_are_private() {
  local variables=(DXVK_SHADER_CACHE_PATH DXVK_STATE_CACHE_PATH VKD3D_SHADER_CACHE_PATH) variable
  for variable in "${variables[@]}"; do export "$variable=$HOME"; done
  exits 0 "$HONE" ab --runs 1 --cache cold -- "$program" "for name in ${variables[*]}"'; do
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
  exits 1 "$HONE" ab --runs 2 -- "$program" 'echo >>runs; (($(wc -l <runs) < 3)) || exit 3'
  has out 'failed on both sides, with exit status 3'
}

test_layer_never_ran() {
  exits 1 "$HONE" ab --runs 2 --json ab.json -- true
  has out 'The layer never ran'
  json_is ab.json '[.layer_ran, .gpu_time.verdict]' '[false,"inconclusive"]'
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
    "$HONE" ab --runs 1 --cache cold --seconds $seconds --json ab.json -- \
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
    'echo >>runs; (($(wc -l <runs) < 13)) || { kill -TERM $PPID; exec sleep 60; }'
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

test_results_are_for_their_owner_only() {
  umask 022
  touch old.json
  exits 0 "$HONE" ab --runs 1 --json old.json --html page --profile runs -- "$program" \
    'stat -c %a "$TMPDIR"/* "$MESA_SHADER_CACHE_DIR" >>folders'
  [[ $(stat -c %a old.json page runs | sort -u) == 600 && $(sort -u folders) == 700 ]]
}

# The reader of the pipe is gone before the signal comes, as when Ctrl-C ends both.
test_interruption_with_the_output_piped() {
  local status=0
  "$HONE" ab -- "$program" 'until [[ -e closed ]]; do sleep 0.01; done
    kill -TERM $PPID; exec sleep 60' 2>&1 | { head -n 1 >out && exec <&- && touch closed; } ||
    status=$?
  [[ $status == 143 && -z $(ls tmp) ]]
}

test_a_closed_pipe_ends_the_runs() {
  "$HONE" ab -- "$program" 'echo >>runs; until [[ -e closed ]]; do sleep 0.01; done' 2>&1 |
    { head -n 1 >out && exec <&- && touch closed; } || true
  [[ $(wc -l <runs) -le 2 && -z $(ls tmp) ]]
}

# The pipe stays open until the folder has been removed.
test_a_kill_leaves_no_folder() {
  "$HONE" ab -- "$program" 'ls "$TMPDIR" >seen; kill -KILL $PPID' 2>&1 | cat >out || true
  [[ -s seen && -z $(ls tmp) ]]
}

test_the_temporary_folder_is_in_the_cache_folder() {
  TMPDIR=/tmp exits 0 env -u XDG_CACHE_HOME "$HONE" ab --runs 1 -- "$program" \
    '[[ $VK_HONE_OPTIMIZER_PROFILE -ef $(echo ~/.cache/hone-*)/${VK_HONE_OPTIMIZER_PROFILE##*/} ]]'
  [[ -z $(ls home/.cache) ]]
}

test_escape_codes_stay_off_the_terminal() {
  local codes=$'\e[31mred\e[0m \e]0;title\a\x9b2J \xc2\x9b2J \ec é' arguments
  exits 1 "$HONE" ab -- "$program" "echo '$codes'; exit 1"
  has err '^red \?2J \?\?2J \?c é$'
  cat out err >all
  for arguments in ab tune bisect run; do
    exits 1 "$HONE" $arguments -- "$codes"
    cat out err >>all
  done
  exits 1 "$HONE" ab --compare "$codes" -- "$program"
  cat out err >>all
  for arguments in --json=- --html=- --json=file; do
    exits 0 "$HONE" ab --runs 1 $arguments -- "$program" \
      "pipeline 3 '\\u001b[2J\\u009b2J' 00000000000000cc 10 # $codes"
    cat out err >>all
  done
  ! LC_ALL=C grep -n $'[\e\a\x9b]' all || fail "these lines have control characters"
}

run_tests "$@"
