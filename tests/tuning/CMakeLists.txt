add_executable(tuning-units units.c)
target_link_libraries(tuning-units PRIVATE hone_cli test_sandbox)
target_include_directories(tuning-units SYSTEM PRIVATE ${HONE_VULKAN_INCLUDE_DIR})
add_test(NAME tuning.units COMMAND tuning-units)

add_executable(mock-program mock_program.c)
target_link_libraries(mock-program PRIVATE test_mock)
foreach(name command adaptive)
  hone_add_shell_test(tuning.${name} ${name}.sh PROGRAM=$<TARGET_FILE:mock-program>)
endforeach()
set_tests_properties(tuning.adaptive PROPERTIES LABELS threads)

hone_add_shell_test(tuning.on_device on_device.sh ON_DEVICE)
