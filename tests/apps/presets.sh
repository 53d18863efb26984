# shellcheck shell=bash disable=SC2154
# `run --baking`: what tuning gains for a preset of RetroArch, beside baking its parameters by hand.

# FOLDER NAME PRESET [SETTING]...: adds the frames of one run to FOLDER/NAME.jsonl. Their clock is
# the processor time of the whole process, and so leaves out waits for a core.
profile_preset() {
  retroarch_command "$3" 24 --setenv LD_PRELOAD "$build/tests/apps/libwhole-processor-clock.so"
  timeout 600 "$build/bin/hone" run --profile "$1/$2.jsonl" "${@:4}" -- "${command[@]}" &>"$1/$2.log"
}

# FOLDER
time_baking() (
  local run plain=$1/plain/p.slangp
  [[ $1 == */retroarch-* ]] || { echo "skipped: it has no presets" && exit; }
  echo
  mkdir -p "$1" && cd "$1" || exit
  python3 "$here/bake_preset.py" "${preset:-$work/preset/glow.slangp}" "$1" || exit
  export LP_NUM_THREADS=1 MESA_SHADER_CACHE_DIR=$1/cache HONE_CACHE_DIR=$1/cache
  retroarch_command "$plain" 60
  "$build/bin/hone" tune --level fast -o tuning.txt "${settings[@]}" -- "${command[@]}" 2>tune.log ||
    { echo "FAILED: see $1" && exit 1; }
  for ((run = 0; run < timed_runs; run++)); do
    rm -f trials.txt
    if ! profile_preset "$1" plain "$plain" --level off ||
      ! profile_preset "$1" baked "$1/baked/p.slangp" --level off ||
      ! profile_preset "$1" untuned "$plain" --level fast --tuning off ||
      ! profile_preset "$1" tuned "$plain" --level fast --tuning tuning.txt ||
      ! profile_preset "$1" observing "$plain" --level fast --adaptive --tuning trials.txt; then
      echo "FAILED: see $1" && exit 1
    fi
  done
  jq -nrf "$here/presets.jq" ./*.jsonl
)
