#!/usr/bin/env bash
# record.sh BUILD PROGRAM FOLDER
#
# Fills FOLDER with what a release makes, given its build folder and this tree's
# compatibility-program. If FOLDER holds a vk_layer_settings.txt, the answers to that and to the
# command lines are recorded too. Run it once, at the release.
set -euo pipefail
here=$(realpath "$(dirname "$0")") build=$(realpath "$1")
vulkan_program=$(realpath "$2") folder=$(realpath "$3") work=$(mktemp -d)
HONE=$build/bin/hone
# shellcheck source=tests/compatibility/command_lines.sh
source "$here/command_lines.sh"
trap 'rm -rf "$work"' EXIT
cd "$work"
export HOME=$work
ln -s "$vulkan_program" program

glslangValidator --quiet -V "$here/shader.comp" -o shader.spv
"$HONE" run --dump-dir dumps --profile profile.jsonl -- ./program shader.spv
"$HONE" report profile.jsonl --json profile.json
"$HONE" ab --runs 3 --profile comparison.jsonl --json comparison.json -- ./program shader.spv
glslangValidator --quiet -V "$here/divisions.comp" -o divisions.spv
"$HONE" tune -o tuning.txt -- ./program divisions.spv
grep -q '^shader' tuning.txt
if [[ -e $folder/vk_layer_settings.txt ]]; then
  basename dumps/????????????????.in.spv .in.spv >hash.txt
  try_command_lines >command_lines.txt
  VK_LAYER_SETTINGS_PATH=$folder settings_seen >settings.txt
  cp shader.spv "$folder"
fi
cp divisions.spv ./*.txt ./*.json ./*.jsonl "$folder"
