add_executable(subject host.c subject.c)
target_include_directories(subject SYSTEM PRIVATE ${HONE_VULKAN_INCLUDE_DIR})
target_link_libraries(subject PRIVATE hone hone_os_process)
set_target_properties(subject PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
