#!/usr/bin/env bash
# What was written for a release keeps working, and what was stored with it opens whole. Each
# folder here holds one release's own answers, from record.sh. They are never edited.
source "$(dirname "$0")/../support/harness.sh"
source "$(dirname "$0")/command_lines.sh"
needs jq

releases=$SOURCE/tests/compatibility
oldest=$releases/0.2.0
hash=$(<"$oldest/hash.txt")
program=("$PROGRAM" "$oldest/shader.spv")

# 0.2.0 rewrote this shader by default. It gains nothing, so now a pass must be named.
with_rewrites() {
  HONE_PASSES=+ssa "$@"
}

test_command_lines() {
  cp "$oldest"/{shader.spv,profile.jsonl} .
  ln -s "$PROGRAM" program
  HONE_SPECIALIZE=false with_rewrites try_command_lines >found
  diff "$oldest/command_lines.txt" found
}

# 0.2.0 kept a list's spaces, which mean nothing.
same_settings() {
  settings_seen | diff -w "$1" -
}

test_settings_file() {
  cp "$oldest/vk_layer_settings.txt" .
  same_settings "$oldest/settings.txt"
}

test_variables() {
  local prefix key value
  sed 's/(settings file)/(environment)/' "$oldest/settings.txt" >expected
  for prefix in HONE_ VK_HONE_OPTIMIZER_; do (
    while read -r key value; do
      value=${value% (*}
      export "$prefix${key^^}=${value#./}"
    done <expected
    same_settings expected
  ); done
}

test_hash_names_a_dump_and_a_skipped_shader() {
  echo "hone_optimizer.skip_shaders = $hash" >vk_layer_settings.txt
  HONE_ENABLE=1 HONE_LOG=shaders HONE_DUMP_DIR=dumps exits 0 "${program[@]}"
  has err "shader $hash skipped"
  has out '^17$'
  cmp "dumps/$hash.in.spv" "$oldest/shader.spv"
  HONE_DISABLE=1 HONE_ENABLE=1 HONE_LOG=shaders exits 0 "${program[@]}"
  lacks err 'hone:'
}

test_hash_names_a_replacement() {
  "$HONE" opt "$oldest/shader.spv" --spec 2=100 -o "replacements/$hash.spv"
  exits 0 "$HONE" run --replace-dir replacements -- "${program[@]}"
  has out '^397$'
}

# differences OLD NEW FILTER: the paths of OLD at which FILTER gives something else in NEW.
differences() {
  jq -c --slurpfile new "$2" '. as $old | [paths(type != "object" and type != "array") | . as $path
    | select(($old | getpath($path) | '"$3"') != ($new[0] | getpath($path) | '"$3"')
        or ($new[0] | getpath($path[:-1]) | has($path[-1]) | not))] - [["hone"]]' "$1"
}

# same_report NAME FILTER: NAME.jsonl gives all that NAME.json has after FILTER, but for the wording.
# Those releases said "no difference" for "inconclusive" too.
same_report() {
  jq "$2"' | del(.format, .conclusion, .pipelines[].name, (.. | .conclusive?))' "$1.json" >old.json
  exits 0 "$HONE" report "$1.jsonl" --json new.json
  sed -i 's/"inconclusive"/"no difference"/' new.json
  differences old.json new.json '(numbers | . * 1e6 | round) // .' >changed
  has changed '^\[\]$'
  json_is new.json .warnings '[]'
}

# In 0.2.0 a ratio could contradict the medians beside it, and the totals' intervals were not
# widened to hold together.
test_profiles_give_the_same_reports() {
  for name in profile comparison; do
    same_report "$oldest/$name" '(.. | objects | select(.ratio)) |= (.ratio = .b_ns / .a_ns) |
      del(.wall_time, .creation_time, .gpu_time | .low, .high)'
    same_report "$releases/0.3.0/$name" .
  done
}

test_a_tuning_file_is_used() {
  local tuning=$releases/0.3.0/tuning.txt divisions=("$PROGRAM" "$releases/0.3.0/divisions.spv")
  "${divisions[@]}" >expected
  exits 0 "$HONE" run --tuning "$tuning" --log summary --profile profile -- "${divisions[@]}"
  cmp out expected
  has err 'tuning: 1 applied, 0 ignored'
  lacks err warning
  json_is profile '.stages[]?.passes | any(. == "guard")' true
}

test_new_reports_have_every_member() {
  with_rewrites exits 0 "$HONE" ab --runs 3 --json found.json -- "${program[@]}"
  # Three noisy runs may give no interval.
  jq '(.. | objects | select(.low == null and has("low"))) |= (.low = 0 | .high = 0)' \
    found.json >new.json
  jq '.pipelines[].stages[].passes |= .[:1] | del(.skip_shaders)' "$oldest/comparison.json" >old.json
  differences old.json new.json type >changed
  has changed '^\[\]$'
  json_is new.json '[has("skip_shaders"), .pipelines[0].key]' \
    "$(jq -c '[true, .pipelines[0].key]' old.json)"
}

run_tests "$@"
