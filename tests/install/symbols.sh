# shellcheck shell=bash
exports_only_the_interface() {
  nm --defined-only --extern-only --format=just-symbols "$1" >symbols
  has symbols '^hone_optimize$'
  ! grep -vE '^(hone_|$)|:$' symbols || fail "$1 exports these internal symbols"
}
