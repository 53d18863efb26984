target_sources(hone PRIVATE clone.c demote.c reload.c returns.c)
