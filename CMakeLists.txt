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
include(cmake/Dependencies.cmake)

add_subdirectory(optimizer)
add_subdirectory(os)
add_subdirectory(settings)
add_subdirectory(tuning)
add_subdirectory(layer)
add_subdirectory(manifest)
add_subdirectory(toolkit)
add_subdirectory(cli)
include(cmake/Install.cmake)
include(cmake/Packages.cmake)

if(BUILD_TESTING AND (NOT WIN32 OR HONE_VULKAN_LOADER))
  include(cmake/Shaders.cmake)
  add_subdirectory(gpu)
  add_subdirectory(samples)
endif()
if(BUILD_TESTING AND WIN32) # the other tests need POSIX
  add_subdirectory(tests/ports/windows)
elseif(BUILD_TESTING)
  add_subdirectory(tests)
endif()
