cmake_minimum_required(VERSION 3.21)
set(parent_version "${CMAKE_PROJECT_VERSION}")
project(hone VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "A Vulkan layer that optimizes SPIR-V as it reaches the driver")

include(cmake/Library.cmake)
if(NOT PROJECT_IS_TOP_LEVEL) # a parent project gets hone::hone and nothing else
  add_subdirectory(optimizer)
  return()
endif()

include(CTest)
include(GNUInstallDirs)
include(cmake/Compiler.cmake)
find_path(HONE_VULKAN_INCLUDE_DIR vulkan/vk_layer.h REQUIRED)
find_library(HONE_CJSON cjson REQUIRED)

add_subdirectory(optimizer)
add_subdirectory(os)
add_subdirectory(settings)
add_subdirectory(tuning)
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
