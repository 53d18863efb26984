add_library(hone_tuning STATIC file.c guards.c verdict.c)
target_link_libraries(hone_tuning PUBLIC hone_settings)
