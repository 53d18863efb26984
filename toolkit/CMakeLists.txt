add_library(hone_toolkit STATIC
  arguments.c environment.c figures.c files.c manifests.c statistics.c support.c)
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
file(RELATIVE_PATH libraries_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(hone_toolkit PRIVATE HONE_DATA_FROM_BIN="${data_from_bin}"
                                                HONE_LIBRARIES_FROM_BIN="${libraries_from_bin}")
target_include_directories(hone_toolkit SYSTEM PRIVATE ${HONE_XXHASH_INCLUDE_DIR})
target_link_libraries(hone_toolkit PUBLIC hone hone_os_process hone_settings hone_cjson ${HONE_MATH})
