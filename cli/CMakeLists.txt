# All but the commands. The samples, the tests and the fuzzers use it too.
add_library(hone_cli STATIC)
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
file(RELATIVE_PATH libraries_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(hone_cli PRIVATE HONE_DATA_FROM_BIN="${data_from_bin}"
                                            HONE_LIBRARIES_FROM_BIN="${libraries_from_bin}")
target_include_directories(hone_cli SYSTEM PRIVATE ${HONE_VULKAN_INCLUDE_DIR}
                                           PUBLIC ${HONE_XXHASH_INCLUDE_DIR})
target_link_libraries(hone_cli PUBLIC hone hone_os_process hone_tuning hone_cjson ${HONE_MATH})

add_executable(hone_command main.c)
target_link_libraries(hone_command PRIVATE hone_cli)
set_target_properties(hone_command PROPERTIES
  OUTPUT_NAME hone RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)

foreach(folder base launch modules report tune commands)
  add_subdirectory(${folder})
endforeach()
