find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED) # Debian's glslang names it without finding it
find_package(glslang REQUIRED)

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

add_library(test_spirv_opt STATIC spirv_opt.cpp)
target_compile_features(test_spirv_opt PRIVATE cxx_std_17)
target_link_libraries(test_spirv_opt PUBLIC test_support)
