add_executable(cli-units units.c)
target_link_libraries(cli-units PRIVATE hone_cli test_unit)
add_test(NAME cli.units COMMAND cli-units)

hone_add_shaders(cli-test-shaders SOURCES typed.comp)

foreach(name ab once page report usage)
  hone_add_shell_test(cli.${name} ${name}.sh)
endforeach()
cmake_path(GET HONE_SPIRV_AS PARENT_PATH tools)
hone_add_shell_test(cli.opt opt.sh SHADERS=${CMAKE_CURRENT_BINARY_DIR}/shaders SPIRV_TOOLS=${tools})
hone_add_shell_test(cli.with_layer with_layer.sh ON_DEVICE
                    SAMPLE_SHADERS=${PROJECT_BINARY_DIR}/samples/shaders SANITIZERS=${HONE_SANITIZE})
