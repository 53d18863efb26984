# Sourced by the shell tests. Each test_* function runs in an empty folder with an empty home, and
# fails at its first failing command. HONE is the command, and SAMPLE the sample program.
# shellcheck shell=bash
set -uo pipefail

fail() {
  printf '%s\n' "$@" >&2
  tail -v -n 30 out err >&2 2>/dev/null
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

needs() {
  command -v "$1" >/dev/null || skip "$1 is not installed"
}

# exits STATUS COMMAND...: its output goes to the files `out` and `err`.
exits() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "expected status $1, not $status, from: ${*:2}"
  ! grep -qE 'Sanitizer|runtime error' err || fail "a sanitizer stopped: ${*:2}"
}

has() {
  grep -qE -- "$2" "$1" || fail "$1 lacks: $2"
}

lacks() {
  [[ -f $1 ]] || fail "there is no file $1"
  ! grep -qE -- "$2" "$1" || fail "$1 should not have: $2"
}

# json_is FILE FILTER VALUE
json_is() {
  local found
  found=$(jq -rc "$2" "$1")
  [[ $found == "$3" ]] || fail "$2 in $1 is $found, not $3"
}

# Runs the named tests, or all of them. Unless one fails, a skipped one marks the whole as skipped.
run_tests() {
  local name failures=0 skips=0 names=("$@")
  ((${#names[@]})) || mapfile -t names < <(compgen -A function test_)
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  for name in "${names[@]}"; do
    mkdir -p "$work/$name"/{home,tmp}
    (
      set -eE
      trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
      cd "$work/$name"
      unset "${!HONE_@}" "${!VK_HONE_@}" XDG_DATA_HOME XDG_CONFIG_HOME VK_LAYER_SETTINGS_PATH
      export HOME=$PWD/home TMPDIR=$PWD/tmp
      "$name"
    )
    case $? in
      0) echo "ok $name" ;;
      77) echo "skipped $name" && ((++skips)) ;;
      *) echo "FAILED $name" && ((++failures)) ;;
    esac
  done
  ((failures == 0)) || return 1
  ((skips == 0)) || return 77
}
