#!/usr/bin/env bash
# Stands in for a Vulkan program under the layer, with times that are known: it writes the profile
# that the layer would. With Hone, "blur" takes a quarter of the GPU time and "sky" twice as much.
# FRAMES_B sets how much work is done with Hone.
level=${VK_HONE_OPTIMIZER_LEVEL:-safe}
if [[ $level == off ]]; then
  blur=4000 sky=1000 frames=100
else
  blur=1000 sky=2000 frames=${FRAMES_B:-100}
fi

record() {
  printf '{"type":"%s","process":"%s",%s}\n' "$1" $$ "$2" >>"$VK_HONE_OPTIMIZER_PROFILE"
}

# pipeline ID NAME HASH GPU_NS
pipeline() {
  local stages='{"stage":"vertex","hash":"00000000000000ff"},{"stage":"fragment","hash":"'$3'"}'
  record pipeline '"id":'"$1"',"at_ns":1500000000,"kind":"graphics","driver_ns":500,"stages":['"$stages]"
  record name '"pipeline":'"$1"',"name":"'"$2"'"'
  record gpu '"pipelines":['"$1"'],"unit":"draw","count":'"$frames"',"gpu_ns":'$(($4 * frames))
}

# present DURATION...: each is a frame's time, in milliseconds.
present() {
  record frames '"at_ns":2000000000,"window":1,"durations":['"$(printf '%s000000\n' "$@" | paste -sd,)]"
}

# picture FRAME HASH: only if that frame is to be checked.
picture() {
  [[ ,${VK_HONE_OPTIMIZER_CHECK_FRAMES:-}, != *,$1,* ]] ||
    record picture '"window":1,"frame":'"$1"',"hash":"'"$2"'"'
}

# turns ID SCOPE BATCHES A_NS B_NS [MEMBERS]: equal batches, of two runs each.
turns() {
  local batches
  batches=$(yes "[$4,$5]" | head -n "$3" | paste -sd,)
  record turns '"id":'"$1"',"of":"'"$2"'","runs":'$((2 * $3))',"batches":['"$batches]${6:+,$6}"
}

record process '"format":1,"at_ns":1000000000,"program":"scripted","level":"'"$level"'"'
pipeline 1 blur 00000000000000aa "$blur"
pipeline 2 sky 00000000000000bb "$sky"
eval "${1:-}"
