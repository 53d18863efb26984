#!/usr/bin/env bash
# hone report. format_1.jsonl must stay readable, as it is, by every later release.
source "$(dirname "$0")/../support/harness.sh"
needs jq

profile=$SOURCE/tests/cli/format_1.jsonl

test_sums_the_processes() {
  exits 0 "$HONE" report "$profile" --json report.json
  json_is report.json '[.creation_time.b_ns, .gpu_time.b_ns, .hone_ns]' '[7500000,16000000,160000]'
  json_is report.json '[.pipelines[].creation_time.b_ns]' '[2200000,5000000,null,300000]'
  json_is report.json '.pipelines[2] | [.kind, .gpu_time.b_ns, .gpu_count]' '["group",1000000,2]'
  json_is report.json '[.pipelines[0, 1].name]' '["horizontal blur","terrain"]'
  json_is report.json .warnings '[]'
  has out 'compute 5d1f0c2a9b3e4471: 412 -> 97 instructions'
  has out 'variant 0=24: kept, 240 us -> 40.0 us a dispatch, 6.00 times'
  lacks out 'trial'
  lacks out $'\e'
}

test_compares_runs_at_level_off_with_the_others() {
  for level in off safe off safe; do
    VK_HONE_OPTIMIZER_LEVEL=$level VK_HONE_OPTIMIZER_PROFILE=$level.jsonl \
      "$SOURCE/tests/cli/scripted_program.sh"
  done
  exits 0 "$HONE" report off.jsonl safe.jsonl
  has out '^GPU time +500 us +300 us .* faster'
}

test_profile_of_a_killed_program() {
  head -c -70 "$profile" >cut.jsonl
  exits 0 "$HONE" report cut.jsonl
  has out 'horizontal blur'
  has out 'Skipped 1 damaged line '
}

test_cut_line_does_not_take_the_next_process() {
  "$HONE" report "$profile" --json - | jq 'del(.warnings)' >expected
  local record='{"type":"pipeline","process":"1","id":1,"stages":[{"stage":"vertex"},{"stage":"x"'
  for length in 1 2 10 19 50 69 ${#record}; do
    { printf %s "${record:0:length}" && cat "$profile"; } >cut.jsonl
    exits 0 "$HONE" report cut.jsonl --json -
    json_is out .warnings '["Skipped 1 damaged line of the profile."]'
    jq 'del(.warnings)' out | cmp - expected
  done
}

test_untidy_profiles_read_like_clean_ones() {
  "$HONE" report "$profile" --json expected >/dev/null
  for edit in 's/$/\n \t\n/' 's/$/\r\n\r/' 's/^/\xef\xbb\xbf/' 's/^/  /' ':a; N; s/\n/\r/; ta'; do
    sed "$edit" "$profile" | "$HONE" report - --json - | cmp - expected
  done
}

test_edited_records_are_not_dropped_silently() {
  for edit in '10s/14000000/"14000000"/' '10s/:60/:-60/'; do
    sed "$edit" "$profile" | exits 0 "$HONE" report -
    has out 'Skipped 1 damaged line '
  done
}

test_report_does_not_replace_its_profile() {
  cp "$profile" kept.jsonl
  exits 2 "$HONE" report kept.jsonl --json ./kept.jsonl
  cmp "$profile" kept.jsonl
}

test_many_slower_shaders() {
  jq -nc '(range(4) | {level: (if . % 2 == 0 then "off" else "safe" end), process: tostring}) |
    . + {type: "process"}, . + (.level as $level | range(20000) | {type: "pipeline", id: (. + 1),
    driver_ns: (if $level == "off" then 1 else 2 end), stages: [{hash: (1e15 + . | tostring)}]})' |
    exits 0 "$HONE" report -
  [[ $(grep skip_shaders out | tr -cd , | wc -c) == 19999 ]]
}

# runs NANOSECONDS...: a profile of the sides in turn, with these times for one pipeline.
runs() {
  jq -nc '$ARGS.positional | to_entries[] | {process: "\(.key)"} + ({type: "process", level:
    ["off", "safe"][.key % 2]}, {type: "pipeline", id: 1, driver_ns: (.value | tonumber)})' --args "$@"
}

test_noise_is_inconclusive() {
  runs 14.3e9 8.9e9 15e9 12e9 13e9 7e9 | exits 0 "$HONE" report - --json report.json
  has out '^Inconclusive: .* about [0-9]+ runs'
  has out '^creation time +14.3 s +8.90 s +- +0.[0-9]+ to [0-9.]+ +inconclusive, needs about [0-9]+ runs'
  lacks out 'no difference'
  json_is report.json .creation_time.verdict inconclusive
  runs 1000 500 1000 2000 | exits 0 "$HONE" report - --json report.json
  has out '^creation time .* - +- +inconclusive'
  json_is report.json '.creation_time | [.low, .high]' '[null,null]'
  runs 1000 1001 1000 999 1000 1002 | exits 0 "$HONE" report -
  has out '^Hone made no difference'
}

test_a_trial_has_one_chance_of_a_false_verdict_for_all_its_measures() {
  local times=(1000 1200 1000 1100 1000 1250 1000 1120 1000 1180)
  runs "${times[@]}" | exits 0 "$HONE" report -
  has out '^creation time .* slower'
  echo '{"type": "comparison", "process": "hone-ab", "format": 1}' >trial
  runs "${times[@]}" >>trial
  exits 0 "$HONE" report trial
  has out '^creation time .* - +1.0[01]. to .* inconclusive'
}

test_rows_have_readable_names() {
  jq -nc '{process: "1"} + ({type: "process"}, {type: "device", name: "x", software: true}, ([
    [{source: "sky.vert"}, {source: "sky.frag"}],
    [{source: "ui.wgsl", entry: "place"}, {source: "ui.wgsl", entry: "paint"}],
    [{hash: "aa"}, {hash: "bb"}], [{hash: "cc"}, {hash: "cc"}],
    [{hash: "dd", entry: "_start"}, {hash: "ee"}]] | to_entries[] | {type: "pipeline",
    id: (.key + 1), key: "\(.key)", stages: ([["vertex", "fragment"], .value] | transpose |
    map({stage: .[0], entry: "main", instructions_before: 20} + .[1]))}))' |
    exits 0 "$HONE" report - --json report.json
  json_is report.json '[.pipelines[0, 1].name]' '["sky.vert + sky.frag","ui.wgsl:place + paint"]'
  json_is report.json '[.pipelines[2, 3, 4].name]' \
    '["vertex aa + fragment bb","vertex cc + fragment cc","_start dd + fragment ee"]'
  json_is report.json '[.pipelines[2, 3].instructions_before]' '[40,20]'
  has out 'compilation is part of GPU time'
}

test_dawn_users_learn_of_labels() {
  jq -nc '{process: "1"} + ({type: "process"}, ("0123456789abcdef", "fedcba9876543210" |
    {type: "pipeline", stages: [{stage: "compute", entry: "dawn_entry_point", hash: .}]}))' >dawn
  exits 0 "$HONE" report dawn --json report.json
  json_is report.json '[.pipelines[].name]' '["dawn_entry_point 01234567","dawn_entry_point fedcba98"]'
  has out 'enable-dawn-features=use_user_defined_labels_in_backend'
  sed '2s/"entry"/"name":"blur",&/' dawn | exits 0 "$HONE" report -
  lacks out Dawn
}

# trial PIPELINES [RECORDS]: three runs of each side. PIPELINES is jq for each one's creation and GPU
# time; RECORDS makes more. Both can use $b, which is true with Hone, and $run.
trial() {
  jq -nc 'range(6) as $run | ($run % 2 == 1) as $b | {process: "\($run)"} +
    ({type: "process", level: (if $b then "safe" else "off" end)}, (['"$1"'] | to_entries[] |
    (.key + 1) as $id | {type: "pipeline", id: $id, key: "p\($id)", driver_ns: .value[0]},
    {type: "gpu", pipelines: [$id], count: 1, gpu_ns: .value[1]}), '"${2:-empty})" |
    exits 0 "$HONE" report - --json report.json
}

# leads_with KEY LABEL SENTENCE
leads_with() {
  json_is report.json .lead "$1"
  grep -A 1 ' with Hone  *ratio' out | has /dev/stdin "^$2"
  head -n 1 out | has /dev/stdin "^$3"
}

test_the_measure_that_matters_most_leads() {
  trial 'if $b then [10, 500] else [40, 1000] end'
  leads_with gpu_time 'GPU time' 'Hone helped: GPU time 2 times faster, creation time 4 times'
  trial 'if $b then [1000, 5] else [4000, 10] end'
  leads_with creation_time creation 'Hone helped: creation time 4 times faster, GPU time 2 times'
  trial 'if $b then [10, 2000] else [40, 1000] end'
  leads_with gpu_time 'GPU time' 'Hone did harm in part: GPU time 2 times slower, but creation'
  trial 'if $b then [10, 1000] else [40, 1000] end'
  leads_with gpu_time 'GPU time' 'The GPU time matters most.* no difference. Apart from that, Hone helped'
  trial '[[10, 15, 12, 9, 14, 13][$run], 1000]'
  leads_with gpu_time 'GPU time' 'Hone made no difference to the GPU time.* decide the creation time'
  local frames='{type: "frames", window: 1, durations: [range(100) | if $b then 50 else 100 end]}'
  trial '[1000, 1000]' "$frames"
  leads_with frame_time 'frame time' 'Hone helped: frame time 2 times faster'
  trial '[20000, 1000]' "$frames"
  leads_with creation_time creation 'The creation time matters most'
}

# The last row is the cheapest, but gets faster.
test_rows_with_nothing_to_say_are_folded() {
  trial '([500, 200, 100, 80][] | [1, .]), (range(11) | [1, 10]), [1, if $b then 2 else 10 end]'
  json_is report.json '[.pipelines[] | select(.folded | not) | .key, .gpu_share]' \
    '["p1",0.5,"p2",0.2,"p3",0.1,"p4",0.08,"p16",0.01]'
  has out '^p1: 50% of GPU time$'
  has out '^p16: 1% of GPU time$'
  lacks out '^p5'
  has out '^11 more rows with little time and no clear change: 11% of GPU time$'
  trial 'range(16) | [1, 10]'
  has out '^6 more rows that --html and --json show: 38% of GPU time$'
}

test_most_sets_of_pipelines_share_a_row() {
  jq -nc '{process: "1"} + ({type: "process"}, (range(1; 102) | {type: "pipeline", id: ., key: "\(.)"}),
    (range(1; 101) | {type: "gpu", pipelines: [., 101], count: 1, gpu_ns: .}))' |
    exits 0 "$HONE" report - --json report.json
  json_is report.json '[.pipelines[] | select(.kind == "group") | .gpu_time.b_ns] | [length, add]' \
    '[8,5050]'
  json_is report.json '[.gpu_time.b_ns, .pipelines[0, 1].name]' \
    '[5050,"93 other sets of pipelines","100 + 101"]'
}

test_members_of_the_wrong_type() {
  for value in null -1 1e308 '"text"' '[[null]]' '{}'; do
    jq -c --argjson wrong "$value" 'if .type == "process" then . else . as $record | .,
      (keys[] | select(. != "type") as $key | $record | .[$key] = $wrong) end' "$profile" >odd.jsonl
    exits 0 "$HONE" report odd.jsonl --json report.json
    json_is report.json .format 2
  done
}

test_bad_files() {
  exits 1 "$HONE" report missing
  has err 'cannot read missing'
  exits 1 "$HONE" report "$HONE"
  has err 'not a Hone profile'
  sed 's/"format":1/"format":2/' "$profile" >later.jsonl
  exits 1 "$HONE" report later.jsonl
  has err 'needs a newer Hone'
  exits 1 "$HONE" report "$profile" --html later.jsonl/page.html
  has err 'cannot write'
}

run_tests "$@"
