# All but the commands. The tests and the fuzzers use it too.
add_library(hone_cli STATIC)
target_include_directories(hone_cli SYSTEM PRIVATE ${HONE_VULKAN_INCLUDE_DIR} ${HONE_XXHASH_INCLUDE_DIR})
target_link_libraries(hone_cli PUBLIC hone_toolkit hone_tuning)

add_executable(hone_command main.c)
target_link_libraries(hone_command PRIVATE hone_cli)
set_target_properties(hone_command PROPERTIES
  OUTPUT_NAME hone RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)

foreach(folder base launch modules report tune commands)
  add_subdirectory(${folder})
endforeach()
