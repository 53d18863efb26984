# One source, as an old binary meets the new library, and as old source meets the new header.
add_executable(compatibility-old-header caller.c)
target_include_directories(compatibility-old-header BEFORE PRIVATE 0.2.0)
target_link_libraries(compatibility-old-header PRIVATE hone::hone)
add_executable(compatibility-new-header caller.c)
target_link_libraries(compatibility-new-header PRIVATE hone::hone)

add_executable(compatibility-program program.c)
target_link_libraries(compatibility-program PRIVATE hone_gpu)

hone_add_shell_test(compatibility.0.2.0 promises.sh ON_DEVICE
  RELEASE=${CMAKE_CURRENT_SOURCE_DIR}/0.2.0 PROGRAM=$<TARGET_FILE:compatibility-program>
  OLD_HEADER=$<TARGET_FILE:compatibility-old-header>
  NEW_HEADER=$<TARGET_FILE:compatibility-new-header>)
