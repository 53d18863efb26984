add_executable(cli-units units.c)
target_link_libraries(cli-units PRIVATE hone_cli cmocka)
add_test(NAME cli.units COMMAND cli-units)

hone_add_shaders(cli-test-shaders SOURCES typed.comp)

# hone_add_shell_test(NAME SCRIPT [ON_DEVICE] [VARIABLE=VALUE]...), for a user of harness.sh.
function(hone_add_shell_test name script)
  cmake_parse_arguments(PARSE_ARGV 2 arg ON_DEVICE "" "")
  set(command env HONE=$<TARGET_FILE:hone_command> SAMPLE=$<TARGET_FILE:hone-sample>
      SOURCE=${PROJECT_SOURCE_DIR} ${arg_UNPARSED_ARGUMENTS}
      bash ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  if(arg_ON_DEVICE)
    hone_add_device_test(${name} ${command})
  else()
    add_test(NAME ${name} COMMAND ${command})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

foreach(name ab page report usage)
  hone_add_shell_test(cli.${name} ${name}.sh)
endforeach()
cmake_path(GET HONE_SPIRV_AS PARENT_PATH tools)
hone_add_shell_test(cli.opt opt.sh SHADERS=${CMAKE_CURRENT_BINARY_DIR}/shaders SPIRV_TOOLS=${tools})
hone_add_shell_test(cli.with_layer with_layer.sh ON_DEVICE
                    SAMPLE_SHADERS=${PROJECT_BINARY_DIR}/samples/shaders)
