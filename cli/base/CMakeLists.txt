target_sources(hone_cli PRIVATE search.c table.c)
