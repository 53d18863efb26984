# The part of windows.sh that goes through Khronos's loader, to Wine's Vulkan and lavapipe.
# shellcheck shell=bash disable=SC2154

# Installs a copy of the port from an awkward folder, with the samples and the loader beside it.
use_loader() {
  enter_awkward_folder
  cp -r "$PORT" hone
  PORT=$PWD/hone sample=$PWD/hone/bin/hone-sample.exe
  cp "$LOADER" "$BUILD/bin/hone-sample.exe" hone/bin
  export WINEDLLOVERRIDES="$WINEDLLOVERRIDES;vulkan-1=n" MESA_SHADER_CACHE_DISABLE=true
  echo '{"file_format_version": "1.0.0",
         "ICD": {"library_path": "winevulkan.dll", "api_version": "1.3.0"}}' \
    >"$WINEPREFIX/drive_c/driver.json"
  exits 0 "$WINE" reg add "HKLM\\$vulkan_key\\Drivers" /f /v 'C:\driver.json' /t REG_DWORD /d 0
  trap 'hone uninstall >/dev/null' EXIT
  exits 0 hone install
}

test_the_samples_give_the_same_through_the_loader() {
  use_loader
  local switch samples=("$WINE" "$sample" --plain --rounds 1)
  export HONE_LOG=summary
  exits 0 "${samples[@]}"
  lacks err 'hone: started'
  has out '^[0-9a-f]{16}  ubershader'
  mv out expected
  for switch in HONE_ENABLE=1 VK_INSTANCE_LAYERS=VK_LAYER_HONE_optimizer; do
    exits 0 env "$switch" "WINE$switch" "${samples[@]}"
    has err '\([1-9][0-9]* rewritten'
    diff expected out
  done
}

test_doctor_and_ab_through_the_loader() {
  use_loader
  exits 0 hone doctor
  has out 'With HONE_ENABLE=1 +the layer runs'
  exits 0 hone ab --runs 2 --html 'résumé 1.html' --json r.json -- "$sample" --plain --rounds 2 ubershader
  has 'résumé 1.html' ubershader
  json_is r.json .output same
  exits 0 hone uninstall
  exits 1 hone doctor
  has err 'run .hone install'
}

# No time is judged, so the guard may be dropped.
test_tuning_files_move_between_systems() {
  use_loader
  local samples=("$sample" --plain --rounds 1 tuned) hash
  exits 0 hone tune --runs 13 -o 'réglé.txt' -- "${samples[@]}"
  has out '^[0-9a-f]{16} .* (kept|dropped)'
  hash=$(grep -om1 '^[0-9a-f]\{16\}' out)
  "$HONE" doctor --tuning réglé.txt >out 2>err || true
  has out '^Tuning .*réglé.txt: [01] shader'

  "$WINE" "${samples[@]}" >expected
  printf '%s\n' 'hone-tuning 1' 'device 10005:0000 llvmpipe (LLVM)' "shader $hash safe" \
    '  when 0.2+0=24 0.2+4=10 0.2+8=3 0.2+12=0' >linux.txt
  exits 0 hone run --log summary --tuning linux.txt -- "${samples[@]}"
  has err 'tuning: 1 applied'
  diff expected out
}
