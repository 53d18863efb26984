target_sources(hone_cli PRIVATE arguments.c files.c search.c support.c table.c)
