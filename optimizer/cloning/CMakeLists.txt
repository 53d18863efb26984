target_sources(hone PRIVATE builder.c clone.c demote.c reload.c returns.c rounds.c versions.c)
