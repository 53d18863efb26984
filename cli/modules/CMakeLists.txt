target_sources(hone_cli PRIVATE folder.c request.c scalar.c spirv_file.c)
