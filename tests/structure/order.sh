#!/usr/bin/env bash
# Includes and calls lead only downwards between the project's folders, and never in a circle.
source "$(dirname "$0")/../support/harness.sh"

# What each part may use besides itself. A file belongs to the longest name that it starts with.
public="os optimizer/include settings tuning"
floor="$public layer/base layer/rewrite layer/tracking layer/twins"
core="optimizer/include optimizer/core"
declare -A allowed=(
  [os]=""
  [optimizer/include]=""
  [optimizer/core]="optimizer/include"
  [optimizer/analysis]="$core"
  [optimizer/rules]="$core optimizer/analysis"
  [optimizer/cloning]="$core optimizer/analysis optimizer/rules"
  [optimizer/passes]="$core optimizer/analysis optimizer/rules optimizer/cloning"
  [optimizer/pipeline]="$core optimizer/analysis optimizer/cloning optimizer/passes"
  [optimizer]="$core optimizer/analysis optimizer/pipeline"
  [settings]="os optimizer/include"
  [tuning]="os optimizer/include settings"
  [layer/base]="$public"
  [layer/rewrite]="$public layer/base"
  [layer/tracking]="$public layer/base layer/rewrite"
  [layer/twins]="$public layer/base layer/rewrite layer/tracking"
  [layer/profile]="$floor"
  [layer/tuning]="$floor"
  [layer/loader]="$floor layer/profile layer/tuning"
  [toolkit]="os optimizer/include settings"
  [cli/base]="os toolkit"
  [cli/launch]="$public toolkit cli/base"
  [cli/modules]="$public toolkit cli/base cli/launch"
  [cli/report]="$public toolkit cli/base"
  [cli/tune]="$public toolkit cli/base cli/launch"
  [cli/commands]="$public toolkit cli/base cli/tune cli/launch cli/modules cli/report"
  [cli/main.c]="$public toolkit cli/commands"
  [gpu]=""
  [samples]="os tuning toolkit gpu"
)

# Known breaches, as FILE HEADER.
exceptions="tests/differential/shader.c tests/differential/generator.h"

# Prints "FILE HEADER" for each include of one of the project's own headers. A name is looked for
# beside the file and in each folder above it, as the include paths have it.
list_includes() {
  local file name folder
  grep -roE --include='*.[ch]' '^ *# *include ("[^"]+"|<hone\.h>)' "$@" |
    sed -E 's/:.*["<](.*)[">]/ \1/; s| hone\.h$| optimizer/include/hone.h|' |
    while read -r file name; do
      folder=./$file
      while [[ $folder == */* ]]; do
        folder=${folder%/*}
        [[ -f $folder/$name ]] || continue
        name=${folder}/$name
        [[ $name != *..* ]] || name=$(realpath -s --relative-to=. "$name")
        echo "$file ${name#./}"
        break
      done
    done
}

# Prints "FILE FILE" for each object that uses a symbol of another. A shared header can hide such a
# call from the includes.
list_calls() {
  nm -AP "$@" | sed -E 's|CMakeFiles/[^/]+/(\./)?||; s|\.o: | |' | awk '
    $3 == "U" { uses[$1, $2] }
    $3 ~ /^[BDRT]$/ { home[$2] = $1 }
    END {
      for (use in uses) {
        split(use, part, SUBSEP)
        if (part[2] in home) print part[1], home[part[2]]
      }
    }' | sort -u
}

# Sets `part`.
find_part() {
  part=$1
  while [[ ! -v allowed[$part] && $part == */* ]]; do part=${part%/*}; done
}

wrong_directions() {
  local file header part from
  while read -r file header; do
    find_part "$file" && from=$part
    find_part "$header"
    [[ $from == tests || (-v allowed[$from] && " $from ${allowed[$from]} " == *" $part "*) ]] ||
      echo "$file may not use $header"
  done
}

# A source and its header count as one. tsort names the members of each circle.
circles() {
  { sed -E 's/\.[ch]\b//g' | tsort >/dev/null; } 2>&1 || true
}

test_the_project_keeps_its_order() {
  (cd "$SOURCE" && list_includes os optimizer settings tuning layer toolkit cli gpu samples tests) |
    grep -vxF "$exceptions" >includes
  has includes '^layer/base/chain.c layer/base/chain.h$'
  local objects
  while IFS=$'\t' read -ra objects; do
    (cd "$BUILD" && list_calls "${objects[@]#"$BUILD/"}")
  done <"$OBJECTS" >calls
  has calls '^optimizer/pipeline/function.c optimizer/passes/simplify.c$'
  cat includes calls | wrong_directions >out
  circles <includes >>out
  circles <calls >>out
  [[ ! -s out ]] || fail "the includes or calls are out of order"
}

test_each_kind_of_breach_is_found() {
  mkdir -p layer/{profile,tuning,new} os
  echo '#include "../tuning/a.h"' >layer/profile/p.c
  echo '#include "layer/tuning/b.h"' >layer/tuning/a.c
  echo '#include "a.h"' >layer/tuning/b.c
  echo '#include "os/o.h"' >layer/new/n.c
  touch layer/tuning/{a,b}.h os/o.h
  list_includes layer >includes
  wrong_directions <includes >out
  has out '^layer/profile/p.c may not use layer/tuning/a.h'
  has out '^layer/new/n.c may not'
  lacks out '^layer/tuning'
  circles <includes >out
  has out 'layer/tuning/b'
}

test_a_circle_of_calls_is_found() {
  echo 'int b(int); int a(int n) { return n ? b(n - 1) : 0; }' >a.c
  echo 'int a(int); int b(int n) { return a(n); }' >b.c
  "$CC" -c a.c -o a.c.o && "$CC" -c b.c -o b.c.o
  list_calls a.c.o b.c.o | circles >out
  has out 'tsort: a$'
  has out 'tsort: b$'
}

run_tests "$@"
