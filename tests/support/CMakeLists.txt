find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED) # Debian's glslang names it without finding it
find_package(glslang REQUIRED)
find_library(HONE_CMOCKA cmocka REQUIRED)

# A conda environment's libraries need its C++ runtime, which is newer than the compiler's.
find_library(HONE_CXX_RUNTIME stdc++)
if(NOT HONE_CXX_RUNTIME)
  set(HONE_CXX_RUNTIME stdc++)
endif()

add_library(test_support STATIC check.c files.c glsl.c isolate.c options.c spirv.c)
target_compile_definitions(test_support PUBLIC _GNU_SOURCE)
target_include_directories(test_support PUBLIC ..)
target_include_directories(test_support SYSTEM PUBLIC ${HONE_SPIRV_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC hone::hone glslang::SPIRV
                      glslang::glslang-default-resource-limits SPIRV-Tools-opt
                      ${HONE_CXX_RUNTIME} m)

add_library(test_unit INTERFACE)
target_include_directories(test_unit INTERFACE ..)
target_link_libraries(test_unit INTERFACE ${HONE_CMOCKA})

add_library(test_heap STATIC heap.c)
target_link_options(test_heap INTERFACE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

add_library(test_spirv_opt STATIC spirv_opt.cpp)
target_compile_features(test_spirv_opt PRIVATE cxx_std_17)
target_link_libraries(test_spirv_opt PUBLIC test_support)

add_library(test_device STATIC device.c)
target_link_libraries(test_device PUBLIC test_support hone_gpu)

# The driver and the validation layer come from the same toolchain as the loader.
find_file(HONE_LAVAPIPE NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATH_SUFFIXES share/vulkan/icd.d)
find_path(HONE_VULKAN_DATA_DIR vulkan/explicit_layer.d/VkLayer_khronos_validation.json
          PATH_SUFFIXES share)

# hone_add_device_test(NAME COMMAND...)
#
# A test that runs on lavapipe, and can enable the built layer and the validation layer by name.
# Drivers leak, so leaks are left to the tests on the mock driver.
function(hone_add_device_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  cmake_path(GET HONE_VULKAN_LOADER PARENT_PATH library_dir)
  set(environment
      VK_DRIVER_FILES=${HONE_LAVAPIPE} LD_LIBRARY_PATH=${library_dir} HONE_ENABLE=
      XDG_DATA_DIRS=${PROJECT_BINARY_DIR}/share:${HONE_VULKAN_DATA_DIR}
      XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR} XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}
      MESA_SHADER_CACHE_DISABLE=true ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()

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
