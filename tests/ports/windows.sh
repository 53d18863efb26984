#!/usr/bin/env bash
# A Windows build, under Wine. WINE runs a program, BITS is the build's word size, and LOADER is
# Khronos's vulkan-1.dll for it.
source "$(dirname "$0")/common.sh"

subject=$BUILD/bin/subject.exe layer=$PORT/lib/VkLayer_hone.dll module=$SHADERS/folding.comp.spv
vulkan_key='SOFTWARE\Khronos\Vulkan'
awkward='Größe 100% 日本語 & (more)'
manifest=VkLayer_hone.json
((BITS == 64)) || manifest=VkLayer_hone_32.json

hone() {
  "$WINE" "$PORT/bin/hone.exe" "$@"
}

windows_path() {
  printf 'Z:%s' "${1//\//\\}"
}

enter_awkward_folder() {
  mkdir "$awkward"
  cd "$awkward" || exit
}

test_the_layer_exports_little_and_needs_only_the_system() {
  local library
  for library in "$PORT"/lib*/VkLayer_hone.dll; do
    llvm-readobj --coff-exports "$library" | sed -n 's/^ *Name: //p' >out
    [[ $(xargs <out) == 'hone_enumerate_instance_extensions vkNegotiateLoaderLayerInterfaceVersion' ]]
    llvm-readobj --coff-imports "$library" | sed -n 's/^ *Name: //p' >out
    has out dll
    ! grep -viE '^(advapi32|kernel32|msvcrt|ntdll|ucrtbase)\.dll$' out || fail "$library needs these"
  done
}

test_paths_and_streams() {
  enter_awkward_folder
  "$HONE" opt "$module" -o expected
  local deep
  deep=$(printf 'a long name for a folder\\%.0s' {1..12})
  cp "$module" é.spv
  exits 0 hone opt "$(windows_path "$PWD/é.spv")" -o "$deep"
  cmp expected "${deep//\\//}é.spv"
  exits 0 hone opt é.spv -o É.SPV
  cmp expected ./[éÉ].[sS][pP][vV]
  # shellcheck disable=SC2002 # a pipe ends otherwise than a file
  cat "$module" | hone opt - -o - | cmp expected -
  exits 0 hone opt "$module" -o NUL
  exits 1 hone opt ü.spv -o none
  has err '^hone: ü.spv: No such file'
  exits 1 hone opt "$module" -o 'expected\below'
  has err 'Not a directory'
  [[ -z $(find . -name '.hone-*') ]]
}

test_run_passes_on_words_and_status() {
  # shellcheck disable=SC1003
  local words=('' 'two words' 'a"b' 'end\' 'a b\' '\\"' '\\server\share' "$awkward" '*' '%PATH%')
  exits 7 hone run -- "$subject" echo 7 "${words[@]}"
  diff out <(printf '[%s]\n' "${words[@]}")
  exits 1 hone run -- no-such-program
  has err 'cannot run no-such-program: No such file'
}

test_a_batch_file_gets_words_as_text() {
  printf '@"%s" echo 0 %%*\r\n' "$(windows_path "$subject")" >check.bat
  exits 0 hone run -- ./check.bat 'a&b' 'c d'
  diff out <(printf '[%s]\n' 'a&b' 'c d')
  exits 1 hone run -- ./check.bat '"&echo'
  has err 'Invalid argument'
}

test_a_stopped_program_takes_its_children_along() {
  local seconds
  for seconds in 0.5 2 8; do # on a busy machine, the child may start late
    [[ -e beats ]] || exits 1 hone ab --runs 1 --seconds $seconds -- "$subject" parent beats
  done
  cp beats before
  sleep 0.5
  cmp before beats
}

temporary_folders() {
  find "$WINEPREFIX/drive_c" -name 'hone-*' ! -name hone-rewrites
}

test_ab_reports_in_an_awkward_folder() {
  enter_awkward_folder
  temporary_folders >before
  cp "$subject" 'jeu vidéo.exe'
  exits 0 hone ab --runs 2 --html 'résumé 1.html' --json r.json --profile runs.jsonl \
    --dump-dir 'вывод' -- './jeu vidéo.exe' shader "$layer" "$module"
  json_is runs.jsonl 'select(.type == "process").program' "$(printf 'jeu vidéo.exe\n%.0s' {1..8})"
  has 'résumé 1.html' 'jeu vidéo.exe'
  "$HONE" opt "$module" -o expected
  cmp expected вывод/*.out.spv
  exits 0 "$HONE" report runs.jsonl --json here.json --html here.html
  diff here.json r.json
  diff here.html 'résumé 1.html'
  temporary_folders | diff before -
}

test_bisect_finds_the_shader() {
  exits 0 hone bisect --save 'trouvé ici' -- "$subject" fussy "$layer" "$module"
  has out 'HONE_SKIP_SHADERS=[0-9a-f]{16}'
  cmp "$module" 'trouvé ici'/*.in.spv
  [[ -z $(find 'trouvé ici' -perm /007) ]] # Wine gives the user's rights to the group too
}

# Wine shows a file's rights in its mode, and gives the user's to the group too.
test_the_store_is_for_its_owner_only() {
  umask 0
  mkdir open
  local folder
  for folder in open new/below; do
    exits 0 env HONE_CACHE_DIR=$folder "$WINE" "$subject" shader "$layer" "$module"
    [[ -n $(find $folder -type f) ]] || fail "there is no store in $folder"
  done
  find open/* new -perm /007 >out
  [[ ! -s out ]] || fail "these are open to others"
}

test_the_log_goes_to_a_debugger_or_a_file() {
  export HONE_LOG=summary
  exits 0 "$WINE" "$subject" windowed "$layer" "$module"
  has out '^debugger: hone: started: .* in subject.exe'
  exits 0 env 'hone_log_file=journaux\été.txt' "$WINE" "$subject" windowed "$layer" "$module"
  lacks out debugger
  has journaux/été.txt '1 rewritten' # at exit, with the device alive
  lacks journaux/été.txt warning
  exits 0 env 'HONE_LOG_FILE=%TEMP%\log' "$WINE" "$subject" shader "$layer" "$module"
  has err 'without variables'
}

test_program_names_ignore_case() {
  cp "$subject" Jeu-Élevé.exe
  exits 0 env HONE_LOG=summary HONE_SKIP_APPS=jeu-éLEVÉ.EXE "$WINE" ./Jeu-Élevé.exe fussy "$layer" "$module"
  has err 'off: Jeu-Élevé.exe'
}

test_the_settings_file_of_vkconfig() {
  enter_awkward_folder
  mkdir config
  printf '\xef\xbb\xbfhone_optimizer.level = off\r\nhone_optimizer.log = summary\r\n' >config/é.txt
  trap '"$WINE" reg delete "HKLM\\$vulkan_key\\Settings" /f >/dev/null' EXIT
  exits 0 "$WINE" reg add "HKLM\\$vulkan_key\\Settings" /v 'C:\gone.txt' /t REG_DWORD /d 0
  exits 0 "$WINE" reg add "HKLM\\$vulkan_key\\Settings" /v "$(windows_path "$PWD/config/é.txt")" /t REG_DWORD /d 0
  exits 0 "$WINE" "$subject" fussy "$layer" "$module"
  has err 'level=off log=summary'
}

test_a_settings_file_from_linux() {
  cp "$SOURCE/tests/compatibility/0.2.0/vk_layer_settings.txt" .
  "$HONE" doctor >here.txt 2>err || true
  hone doctor >there.txt 2>err || true
  has there.txt 'settings file\)'
  diff <(grep '^  ' here.txt) <(grep '^  ' there.txt | sed 's| Z:/| /|')
}

test_folding_ignores_the_hosts_float_mode() {
  "$HONE" opt "$SHADERS/floats.comp.spv" -o expected
  exits 0 "$WINE" "$subject" floats "$SHADERS/floats.comp.spv" found
  cmp expected found
}

# registered HIVE [reg's OPTION]: lists the layers in `out`.
registered() {
  "$WINE" reg query "$1\\$vulkan_key" /s "${@:2}" >out || true
}

test_install_and_uninstall() {
  trap 'hone uninstall --user >/dev/null; hone uninstall >/dev/null' EXIT
  # Wine has a 32-bit view only if this key exists.
  ((BITS == 32)) || exits 0 "$WINE" reg add 'HKLM\Software\Wow6432Node\Khronos' /f
  cp -r "$PORT" older
  exits 0 "$WINE" older/bin/hone.exe install --user
  exits 0 hone install --user
  has out '^removed .*older'
  registered HKCU
  has out "implicit_layer.d.$manifest +REG_DWORD +0x0"
  has out "explicit_layer.d.$manifest +REG_DWORD +0x0"
  lacks out older
  exits 0 hone install # Wine's processes are elevated
  has out 'for this machine'
  registered HKLM
  has out "$manifest"
  if ((BITS == 64)); then
    lacks out _32
    registered HKLM /reg:32
    has out VkLayer_hone_32.json
  fi
  exits 0 hone install --user
  has out 'still registered for this machine, and comes before'
  hone doctor >out 2>err || true
  has out '^For this user .*comes second'
  exits 0 hone uninstall --user
  has out 'still registered for this machine'
  exits 0 "$WINE" older/bin/hone.exe install --user
  exits 0 hone uninstall --machine
  has out 'still registered for this user: .*older'
  registered HKLM
  lacks out hone
  exits 0 hone uninstall --machine
  has out 'was not installed'
  exits 2 hone install --user --machine
}

source "$(dirname "$0")/windows_loader.sh"

test_package() {
  make_packages
  exits 0 cmake -E tar tf packages/hone-*-windows-*.zip
  local file
  for file in bin/hone.exe lib/VkLayer_hone.dll lib/libhone.a include/hone.h LICENSE.cJSON; do
    has out "/$file"
  done
  ((BITS == 32)) || has out lib32/VkLayer_hone.dll
}

run_tests "$@"
