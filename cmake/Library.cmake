# What libhone needs. None of it reaches a parent project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT WIN32)
  set(HONE_MATH m)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(TARGET SPIRV-Headers::SPIRV-Headers)
  get_target_property(parent_headers SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
  string(REGEX REPLACE "\\$<BUILD_INTERFACE:([^>]*)>" "\\1" parent_headers "${parent_headers}")
  find_path(HONE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json PATHS ${parent_headers}
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
endif()
find_path(HONE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)

# project() lends its version to a parent that has none, whose packages would then carry it.
if(NOT PROJECT_IS_TOP_LEVEL AND parent_version STREQUAL "")
  foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()
