#!/usr/bin/env bash
# The commands that run programs, with the real loader, layer and driver.
source "$(dirname "$0")/../support/harness.sh"
needs jq
XDG_DATA_DIRS=${XDG_DATA_DIRS#*:} # the command has to find the layer by itself

test_run() {
  HONE_DISABLE=1 HONE_LOG=none exits 0 "$HONE" run --log shaders --dump_dir=dumps -- \
    "$SAMPLE" --plain --rounds 1 shifts
  has err 'shader [0-9a-f]{16} rewritten'
  compgen -G 'dumps/*.out.spv' >/dev/null
  exits 7 "$HONE" run --adaptive sh -c 'echo "$VK_HONE_OPTIMIZER_ADAPTIVE $1"; exit 7' - --help
  has out '^true --help$'
  exits 1 "$HONE" run -- ./missing
  has err 'cannot run ./missing'
}

test_run_prefers_its_own_layer() {
  local folder=home/.local/share/vulkan/implicit_layer.d
  mkdir -p $folder
  jq '.layer.library_path = "/nowhere/libVkLayer_hone.so"' \
    "${HONE%/bin/hone}/share/vulkan/implicit_layer.d/VkLayer_hone.json" >$folder/VkLayer_hone.json
  exits 0 "$HONE" doctor
  has out 'With HONE_ENABLE=1 +the loader lists the layer, but does not run it'
  has out 'With hone run +the layer runs'
  mv home/.local/share other
  XDG_DATA_DIRS=$PWD/other:${HONE%/bin/hone}/share exits 0 "$HONE" doctor
  XDG_CONFIG_DIRS=$PWD/other exits 0 "$HONE" doctor
  VK_IMPLICIT_LAYER_PATH=$PWD/other/vulkan/implicit_layer.d exits 0 "$HONE" doctor
}

test_doctor() {
  printf 'hone_optimizer.level = fast\nhone_optimizer.colour = red\n' >vk_layer_settings.txt
  HONE_LOG=summary exits 0 "$HONE" doctor --adaptive
  has out 'level +fast \(settings file\)'
  has out 'log +summary \(environment\)'
  has out 'adaptive +true \(option\)'
  has out 'specialize +true \(default\)'
  has out 'Warning .*colour'
  has out '^Remembered rewrites +/.*/hone-rewrites$'
  has out 'In this environment +the layer is off'
  has out 'With hone run +the layer runs'
}

test_cache_dir_takes_a_switch_for_no_folder() {
  HONE_CACHE_DIR=false exits 0 "$HONE" doctor
  has out '^Remembered rewrites +off$'
  HONE_CACHE_DIR=On exits 0 "$HONE" doctor
  has out '^Remembered rewrites +/.*/hone-rewrites$'
  HONE_CACHE_DIR=./0 exits 0 "$HONE" doctor
  has out '^Remembered rewrites +/.*/0$'
}

test_doctor_without_a_driver() {
  VK_DRIVER_FILES=$PWD/none.json exits 1 "$HONE" doctor
  has out 'With hone run .*no usable driver'
}

test_ab() {
  exits 0 "$HONE" ab --runs 2 --json ab.json -- "$SAMPLE" --plain --rounds 2 clamp
  json_is ab.json '[.layer_ran, .output, .gpu_time.pairs, .creation_time.pairs]' '[true,"same",2,2]'
  json_is ab.json '[.pipelines[] | .name, .gpu_count]' '["clamp",8]'
  json_is ab.json '.pipelines[0].stages[0] | .instructions_after < .instructions_before' true
}

test_only_apps() {
  HONE_ONLY_APPS='vkcube, hone-sample' exits 0 "$HONE" run --log summary -- \
    "$SAMPLE" --plain --rounds 1 shifts
  has err '^hone: summary: 1 shaders'
  HONE_ONLY_APPS=vkcube exits 0 "$HONE" run --log summary -- "$SAMPLE" --plain --rounds 1 shifts
  has err 'off: hone-sample is not in only_apps'
  HONE_ONLY_APPS=vkcube exits 0 "$HONE" doctor
}

# Chromium's GPU process has its arguments in its name, and ends without its exit handlers.
test_a_process_like_chromiums() {
  exits 0 "$HONE" run --log summary --only-apps browser -- bash -c \
    'exec -a "/opt/My Apps/browser --type=gpu-process --folder=/tmp/data" "$@"' - \
    "$SAMPLE" --plain --rounds 3 shifts
  has err ' in browser, level=safe'
  [[ $(grep -c 'summary: 1 shaders' err) == 1 ]]
}

# The layer below Hone checks the copying of each picture.
test_frames_of_a_window() {
  needs xvfb-run
  needs vkcube
  [[ -z $SANITIZERS ]] || skip "a sanitized layer cannot load into vkcube"
  local cube=("$SOURCE/tests/support/on_display.sh" "$HONE" ab --runs 1 --cache warm
    --check-frames '1,5,99' --json ab.json)
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation exits 0 "${cube[@]}" --profile ab.jsonl -- \
    sh -c 'vkcube --c 12 >>said 2>&1'
  sed -i /pSignalSemaphores-00067/d said # vkcube's own
  lacks said 'Validation Error'
  json_is ab.json '[.pictures, .same_pictures, .frames.a.count, .frame_time.pairs]' \
    '["same",2,11,1]'
  json_is ab.json '.frames.b.creation_ns | add > 0' true
  [[ $(jq -r 'select(.type == "picture").hash' ab.jsonl | sort -u | wc -l) == 2 ]]
  exits 1 "${cube[@]}" -- \
    sh -c 'vkcube --c 2 --width "$([ "$VK_HONE_OPTIMIZER_LEVEL" = off ] && echo 99 || echo 98)"'
  has out 'The picture differs'
}

test_ab_once() {
  exits 0 "$HONE" ab --once --passes +shifts --json ab.json --profile ab.jsonl -- \
    "$SAMPLE" --plain --rounds 12 shifts
  lacks out damaged
  has ab.jsonl '"twin":\{'
  json_is ab.json '[.gpu_time.pairs > 2, .pipelines[0].gpu_time.pairs > 2]' '[true,true]'
}

# vkcube records its command buffers once.
test_ab_once_where_sides_cannot_take_turns() {
  needs xvfb-run
  needs vkcube
  [[ -z $SANITIZERS ]] || skip "a sanitized layer cannot load into vkcube"
  exits 1 "$SOURCE/tests/support/on_display.sh" "$HONE" ab --once -- vkcube --c 20
  has out '^The sides could not take turns in 100%'
}

# lower-math changes float results on purpose, which makes it a fault to find.
test_bisect() {
  local samples=("$SAMPLE" --plain --rounds 1 shifts lower-math select) hash
  export MESA_SHADER_CACHE_DISABLE=false MESA_SHADER_CACHE_DIR=$PWD/cache
  "${samples[@]}" >expected
  local check=(sh -c '"$@" | cmp - expected' - "${samples[@]}")
  exits 0 "$HONE" bisect --passes +lower-math -- "${check[@]}"
  hash=$(sed -n 's/^Shader: //p' out)
  has out '^Pass: lower-math$'
  has out "hone_optimizer.skip_shaders = $hash\$"
  has out 'hone_optimizer.passes = \+lower-math,-lower-math$'
  cmp "hone-bisect/$hash.in.spv" "$SAMPLE_SHADERS/lower_math.comp.spv"
  [[ $(cd hone-bisect && echo *) == "$hash.in.spv $hash.out.spv log.txt report.txt" ]]
  [[ -z $(find hone-bisect -perm /077) ]]
  exits 0 "$HONE" run --passes +lower-math --skip-shaders "$hash" -- "${check[@]}"
}

# The check leaves the dumps of more shaders than a variable can name, and fails on a real one.
test_bisect_among_many_shaders() {
  export MESA_SHADER_CACHE_DISABLE=false MESA_SHADER_CACHE_DIR=$PWD/cache
  cat >check <<'END'
dumps=${VK_HONE_OPTIMIZER_DUMP_DIR:-}
[ -z "$dumps" ] || (mkdir "$dumps" && cd "$dumps" && seq -f %016g.in.spv 9000 | xargs touch)
! HONE_LOG=shaders "$SAMPLE" --plain --rounds 1 shifts 2>&1 | grep 'shader .* rewritten'
END
  exits 0 "$HONE" bisect --level off --passes shifts,ssa -- sh check
  has err 'without 9001 of 9001 shaders'
  cmp "hone-bisect/$(sed -n 's/^Shader: //p' out).in.spv" "$SAMPLE_SHADERS/shifts.comp.spv"
}

test_bisect_without_a_culprit() {
  exits 1 "$HONE" bisect -- true
  has err 'passes with Hone'
  exits 1 "$HONE" bisect --seconds 0.1 -- sleep 60
  has err 'fails without Hone too'
  exits 1 "$HONE" bisect -- sh -c '[ "$VK_HONE_OPTIMIZER_LEVEL" = off ]'
  has err 'never saw a shader'
  [[ ! -e hone-bisect ]]
}

test_logs_and_profiles_are_for_their_owner_only() {
  umask 022
  touch old.jsonl
  exits 0 "$HONE" run --log summary --log-file log --profile old.jsonl -- \
    "$SAMPLE" --plain --rounds 1 shifts
  [[ $(stat -c %a log old.jsonl | sort -u) == 600 ]]
  exits 0 "$HONE" run --log summary --log-file stdout -- "$SAMPLE" --plain --rounds 1 shifts
  [[ $(stat -c %a out) == 644 ]]
}

# Sets `sandbox`, which runs a command with a /tmp of its own, but with this build and these folders.
use_sandbox() {
  needs bwrap
  sandbox=(bwrap --dev-bind / / --tmpfs /tmp --chdir /)
  local folder
  for folder in "${HONE%/bin/hone}" "$@"; do sandbox+=(--bind "$folder" "$folder"); done
  "${sandbox[@]}" true || skip "this system allows no sandbox"
  unset TMPDIR XDG_CACHE_HOME
}

test_through_a_sandbox() {
  use_sandbox "$HOME"
  local sample=("${sandbox[@]}" "$SAMPLE" --plain --rounds 1 shifts)
  exits 0 "$HONE" ab --runs 1 --cache cold --json ab.json -- "${sample[@]}"
  json_is ab.json '[.layer_ran, .row_count]' '[true,1]'
  exits 0 "$HONE" tune -- "${sample[@]}"
  has out '^1 shader'
  exits 0 "$HONE" bisect --level off --passes shifts,ssa -- sh -c \
    '! HONE_LOG=shaders "$@" 2>&1 | grep "shader .* rewritten"' - "${sample[@]}"
  has out '^Shader: '
}

test_a_sandbox_that_hides_the_folder_is_named() {
  use_sandbox
  local sample=("${sandbox[@]}" --tmpfs "$HOME" "$SAMPLE" --plain --rounds 1 shifts) command
  for command in ab tune; do
    exits 1 "$HONE" $command -- "${sample[@]}"
    has err 'the layer ran, but in a sandbox .*/.cache/hone-.*TMPDIR'
  done
  exits 1 "$HONE" bisect -- sh -c '"$@"; [ "$VK_HONE_OPTIMIZER_LEVEL" = off ]' - "${sample[@]}"
  has err 'the layer ran, but in a sandbox'
}

test_a_full_temporary_folder_is_named() {
  use_sandbox "$PWD"
  local small=("${sandbox[@]}" --size 65536 --tmpfs "$PWD/tmp" --setenv TMPDIR "$PWD/tmp") command
  for command in ab tune bisect; do
    exits 1 "${small[@]}" "$HONE" $command -- sh -c 'cat /dev/zero >"$TMPDIR/filling"; true'
    has err 'temporary folder .*: No space left on device'
  done
}

test_run_keeps_a_long_list_while_the_program_runs() {
  local half
  half=$(seq -s, -f %016g 4000)
  "$HONE" run --skip-shaders "$half" --skip-shaders "$half" -- sh -c \
    '"$SAMPLE" --plain --rounds 1 shifts; wc -c <"${VK_HONE_OPTIMIZER_SKIP_SHADERS#@}"' 2>&1 | cat >out
  has out '^135999$'
  [[ -z $(ls tmp) ]]
}

# The system's loader may be older than the headers that Hone was built with.
test_the_systems_own_loader() {
  local system=(env -u LD_LIBRARY_PATH -u VK_DRIVER_FILES)
  [[ -x /usr/bin/vulkaninfo ]] || skip "vulkaninfo is not installed"
  [[ -z $SANITIZERS ]] || skip "a sanitized layer cannot load into vulkaninfo"
  exits 0 "${system[@]}" "$HONE" run --log summary -- /usr/bin/vulkaninfo --summary
  has err '^hone: started'
  exits 0 "${system[@]}" "$HONE" doctor
}

run_tests "$@"
