add_library(hone_tuning STATIC guards.c)
target_link_libraries(hone_tuning PUBLIC hone_settings)
