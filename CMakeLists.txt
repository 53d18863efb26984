cmake_minimum_required(VERSION 3.21)
project(hone VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "A Vulkan layer that optimizes SPIR-V as it reaches the driver")

include(CTest)
include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(optimizer)
add_subdirectory(os)
add_subdirectory(settings)
add_subdirectory(layer)
add_subdirectory(manifest)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  include(cmake/Shaders.cmake)
  add_subdirectory(gpu)
  add_subdirectory(samples)
  add_subdirectory(tests)
endif()
