target_sources(hone PRIVATE access_chains.c branches.c clamp.c composites/aggregates.c
  composites/extracts.c composites/vectors.c fast_math.c fold.c identities/conversions.c
  identities/integers.c identities/logic.c known_words.c routes.c shifts.c)
