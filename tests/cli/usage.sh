#!/usr/bin/env bash
# Help, the version, bad usage, and the names that scripts rely on.
source "$(dirname "$0")/../support/harness.sh"

commands=(opt passes run tune doctor ab report bisect install uninstall)

test_version() {
  exits 0 "$HONE" --version
  has out '^hone [0-9]+\.[0-9]+\.[0-9]+$'
}

test_every_command_has_help() {
  for command in "${commands[@]}"; do
    exits 0 "$HONE" --help
    has out "^  $command "
    exits 0 "$HONE" "$command" --help
    has out "^usage: hone $command"
  done
}

options_of() {
  "$HONE" "$1" --help | sed -nE 's/^  (-., )?--([a-z-]+).*/\2/p'
}

test_options_keep_their_names() {
  local settings='level passes specialize adaptive log log-file dump-dir replace-dir skip-shaders
                  skip-apps profile tuning'
  local -A expected=(
    [opt]='output level passes spec specialize entry push guard words stats'
    [tune]="output runs seconds compare $settings"
    [run]=$settings [doctor]=$settings [report]='json html' [bisect]="seconds save $settings"
    [ab]="runs seconds cache program-cache compare json html $settings")
  for command in "${!expected[@]}"; do
    options_of "$command" >names
    for option in ${expected[$command]}; do has names "^$option\$"; done
  done
}

test_manuals_have_every_option() {
  sed 's/\\-/-/g' "$SOURCE/packaging/hone.1.in" >manual
  cat "$SOURCE"/docs/{command,measuring,tuning}.md >pages
  sed -nE 's/^\| `([a-z_]+)` .*/--\1/p' "$SOURCE/docs/settings.md" | tr _ - >>pages
  for command in "${commands[@]}"; do
    for option in $(options_of "$command"); do
      has manual "--$option\\b"
      has pages "--$option\\b"
    done
  done
}

# refuses MESSAGE ARGUMENT...
refuses() {
  exits 2 "$HONE" "${@:2}"
  has err "$1"
  [[ ! -s out ]]
}

test_bad_usage() {
  refuses 'usage: hone COMMAND'
  refuses "unknown command 'optimise'" optimise
  refuses 'no input' opt
  refuses 'no output' opt in.spv
  refuses '-o needs a value' opt in.spv -o
  refuses "unexpected argument 'b'" opt a b -o c
  refuses 'unknown option --fast' opt a -o b --fast
  refuses '--stats takes no value' opt a -o b --stats=no
  refuses "'max'.*off, safe, fast" opt a -o b --level max
  refuses "'\\+inlin'" opt a -o b --passes -fold,+inlin
  refuses 'NUMBER=VALUE' opt a -o b --spec 3
  refuses 'NUMBER=VALUE' opt a -o b --spec -1=3
  refuses 'expected a number' opt a -o b --spec 1=many
  refuses 'multiple of 4' opt a -o b --push 2=1
  refuses 'below 256' opt a -o b --push 256=1
  refuses '32-bit integer' opt a -o b --push 0=1.5
  refuses 'no program' run --level fast --
  refuses "'maybe'" run --adaptive=maybe -- true
  refuses "--runs cannot be '0'" ab --runs 0 -- true
  refuses 'whole number' ab --runs 2.5 -- true
  refuses "--seconds cannot be 'nan'" ab --seconds nan -- true
  refuses 'warm or precompiled' ab --cache hot -- true
}

test_passes() {
  exits 0 "$HONE" passes
  has out '^clamp +safe +[a-z]'
  has out '^fast-math +fast +[a-z]'
  has out '^lower-math +opt-in +[a-z]'
}

test_full_output_device_is_an_error() {
  exits 1 bash -c '"$HONE" passes >/dev/full'
  has err 'cannot write'
}

run_tests "$@"
