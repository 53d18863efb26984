add_executable(compatibility-program program.c)
target_link_libraries(compatibility-program PRIVATE hone_gpu)

hone_add_shell_test(compatibility.0.2.0 promises.sh ON_DEVICE
  RELEASE=${CMAKE_CURRENT_SOURCE_DIR}/0.2.0 PROGRAM=$<TARGET_FILE:compatibility-program>)
