cmake_minimum_required(VERSION 3.21)
project(parent C)
enable_testing()

if(OWN_HEADERS) # as SPIRV-Headers' own project declares them
  add_library(SPIRV-Headers INTERFACE)
  add_library(SPIRV-Headers::SPIRV-Headers ALIAS SPIRV-Headers)
  target_include_directories(SPIRV-Headers INTERFACE $<BUILD_INTERFACE:${OWN_HEADERS}>)
endif()

if(FETCH)
  include(FetchContent)
  FetchContent_Declare(hone SOURCE_DIR ${HONE_SOURCE})
  FetchContent_MakeAvailable(hone)
else()
  add_subdirectory(${HONE_SOURCE} hone)
endif()

add_executable(consumer ../consumer.c)
target_link_libraries(consumer PRIVATE hone::hone)
