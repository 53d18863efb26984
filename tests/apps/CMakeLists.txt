add_executable(check-dumps check_dumps.c)
target_link_libraries(check-dumps PRIVATE test_support)

# `run` installs programs, so it is no part of ctest. This builds what it needs.
add_custom_target(apps-tools DEPENDS check-dumps hone_command VkLayer_hone)
