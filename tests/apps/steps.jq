# Reads the standard error of runs, in folders named SIDE-N. Each step counts at its best time.
def best($side): map(select(.folder | startswith($side)).ms) | min;

[inputs | fromjson? | objects | .folder = (input_filename | split("/")[-2])]
| group_by(.step)[]
| best("off") as $without
| best("on") as $with
| "  \(.[0].step): \($without | round) ms without, \($with | round) with: "
  + "\($without / $with * 100 | round / 100) times as fast"
