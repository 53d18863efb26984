# Reads profiles named SIDE.jsonl. A side's frame is the one that a tenth of its frames beat, since
# other work on the machine only adds time. While observing, the frames that count values are the
# second to fourth of a run, after the one that compiles.
def tenth: sort | .[length / 10 | floor] / 1e6;
def rounded: . * 100 | round / 100;

[inputs | select(.type == "frames") | .side = (input_filename | split("/")[-1] | rtrimstr(".jsonl"))]
| group_by(.side)
| map({key: .[0].side, value: (group_by(.process) | map([.[].durations[]]))})
| from_entries
| (.observing | [.[][1:4][]] | min / 1e6) as $counting
| (.untuned | [.[][1:4][]] | min / 1e6) as $not_counting
| map_values([.[][1:][]] | tenth)
| "  A frame, in ms: plain \(.plain | round), baked \(.baked | round), at level fast \(.untuned | round), tuned \(.tuned | round)",
  "  Tuning saves \((.plain - .tuned) / (.plain - .baked) * 100 | round)% of what baking saves",
  "  A frame that counts its values takes \($counting / $not_counting | rounded) times as long"
