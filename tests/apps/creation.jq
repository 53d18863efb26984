# Reads profiles named off-N and on-N. Each module and pipeline counts at its best time over a side's
# runs.
def best(time):
  group_by([.type, .kind, .key // .hash]) | map(group_by(.run) | map(map(time) | add) | min) | add;
def ms: . / 1e5 | round / 10;

[inputs | select(.type == "module" or .type == "pipeline") | .run = input_filename]
| map(select(.run | startswith("off"))) as $off
| map(select(.run | startswith("on"))) as $on
| ($off | best(.driver_ns)) as $without
| ($on | best(.driver_ns + .hone_ns)) as $with
| "\($without | ms) ms without, \($with | ms) with (\($on | best(.hone_ns) | ms) of them Hone's): "
  + "\($with / $without * 100 | round / 100)"
