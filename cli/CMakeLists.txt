add_custom_command(
  OUTPUT report_page.h
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=report_page.h -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake
  DEPENDS page/embed.cmake page/report.css page/report.html page/report.js
  VERBATIM)

# All but main, which the samples, the tests and the fuzzers use too.
add_library(hone_cli STATIC
  ab.c bisect.c command.c caches.c doctor.c files.c launch.c opt.c opt_folder.c opt_request.c passes.c probe.c profile.c
  report.c report_checks.c report_command.c report_json.c report_page.h report_text.c run.c
  scalar.c search.c spirv_file.c statistics.c support.c table.c)
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
target_compile_definitions(hone_cli PRIVATE HONE_DATA_FROM_BIN="${data_from_bin}")
target_include_directories(hone_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(hone_cli SYSTEM PRIVATE ${HONE_VULKAN_INCLUDE_DIR})
target_link_libraries(hone_cli PUBLIC hone hone_os_process hone_settings cjson m)

add_executable(hone_command main.c)
target_link_libraries(hone_command PRIVATE hone_cli)
set_target_properties(hone_command PROPERTIES
  OUTPUT_NAME hone RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
