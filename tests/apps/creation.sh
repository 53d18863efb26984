# shellcheck shell=bash disable=SC2154
# For `run --creation`: how long a program takes to create its pipelines on a GPU's compiler, at each
# kind of launch.

# PROCESS PROFILE: stops a program once it has made pipelines, and then no more for two seconds.
stop_when_idle() {
  local made=0 last quiet=0
  while ((quiet < 10)) && kill -0 "$1" 2>/dev/null; do
    sleep 0.2
    last=$made made=$(grep -cs '"type":"pipeline"' "$2")
    if ((made > 0 && made == last)); then ((++quiet)); else quiet=0; fi
  done
  kill "$1" 2>/dev/null
}

# NAME CACHE [SETTING]...: one launch, with every cache in that folder, which leaves the profile NAME.
# A program gets no results from a compiler alone, so what it makes of that is not looked at.
launch() {
  XDG_CACHE_HOME=$PWD/$2 MESA_SHADER_CACHE_DIR=$PWD/$2/driver MESA_DISK_CACHE_MULTI_FILE=true \
    timeout --kill-after 1 60 "${on_driver[@]}" "$build/bin/hone" run --profile "$1.jsonl" "${@:3}" -- \
    "${command[@]}" &>"$1.log" &
  [[ -z $endless ]] || stop_when_idle $! "$1.jsonl"
  wait $! || true
  grep -qs '"type":"pipeline"' "$1.jsonl" ||
    { echo "FAILED: it made no pipeline; see $PWD/$1.log" && exit 1; }
}

count_compiled() {
  find "$1/driver" -type f | wc -l
}

time_creation() (
  local run before added=0
  mkdir -p "$1" && cd "$1" || exit
  unset MESA_SHADER_CACHE_DISABLE
  for ((run = 0; run < timed_runs; run++)); do
    rm -rf plain rewritten && mkdir -p {plain,rewritten}/driver
    launch "first-off-$run" plain --level off
    launch "first-on-$run" rewritten "${settings[@]}"
    launch "later-off-$run" plain --level off
    launch "later-on-$run" rewritten "${settings[@]}"
    before=$(count_compiled plain)
    launch "precompiled-on-$run" plain "${settings[@]}"
    added=$(($(count_compiled plain) - before > added ? $(count_compiled plain) - before : added))
    launch "precompiled_later-on-$run" plain "${settings[@]}"
  done
  jq -nrf "$here/creation.jq" --argjson added "$added" --argjson before "$before" ./*.jsonl
)
