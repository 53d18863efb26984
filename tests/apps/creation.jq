# Reads profiles named LAUNCH-SIDE-N. Each module and pipeline counts at its best time over the runs.
def best(time):
  group_by([.type, .kind, .key // .hash]) | map(group_by(.run) | map(map(time) | add) | min) | add;
def ms: . / 1e4 | round / 100;
def of($name): map(select(.run | startswith("./\($name)-")));
def compare($title; $off; $on):
  (of($off) | best(.driver_ns)) as $without
  | (of($on) | best(.driver_ns + .hone_ns)) as $with
  | "\n  \($title): \($without | ms) ms without, \($with | ms) with "
    + "(\(of($on) | best(.hone_ns) | ms) of them Hone's): \($with / $without * 100 | round / 100)";

[inputs | select(.type == "module" or .type == "pipeline") | .run = input_filename]
| compare("first launch"; "first-off"; "first-on")
  + compare("later launch"; "later-off"; "later-on")
  + compare("precompiled, first launch"; "later-off"; "precompiled-on")
  + "; the driver added \($added) entries to its \($before)"
  + compare("precompiled, later launch"; "later-off"; "precompiled_later-on")
