option(HONE_CHECKS "Check the module after every pass, and report rewrites that never rest" OFF)

set(grammar ${HONE_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/core/generate_grammar.py)
set(reviewed ${CMAKE_CURRENT_SOURCE_DIR}/core/reviewed.txt)
add_custom_command(OUTPUT grammar_tables.h
  COMMAND Python3::Interpreter ${generator} ${grammar} ${reviewed} grammar_tables.h
  DEPENDS ${generator} ${grammar} ${reviewed} VERBATIM)
add_custom_target(hone_grammar DEPENDS grammar_tables.h)

add_library(hone STATIC hone.c)
add_library(hone::hone ALIAS hone)
foreach(folder core analysis rules cloning passes pipeline)
  add_subdirectory(${folder})
endforeach()
# As one translation unit, only hone.h's names are global, with any compiler and linker.
set_target_properties(hone PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(hone PRIVATE INTERNAL=static HONE_CHECKS=$<BOOL:${HONE_CHECKS}>)
set(libraries hone)

# The same files one by one, with the checks on, for tests and linters.
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  get_target_property(sources hone SOURCES)
  add_library(hone_checked OBJECT EXCLUDE_FROM_ALL ${sources})
  target_compile_definitions(hone_checked PUBLIC HONE_CHECKS=1)
  target_include_directories(hone_checked INTERFACE . ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(hone_checked PRIVATE -O1)
  list(APPEND libraries hone_checked)
endif()

foreach(library ${libraries})
  add_dependencies(${library} hone_grammar)
  target_compile_definitions(${library} PRIVATE HONE_VERSION="${PROJECT_VERSION}")
  target_include_directories(${library} PRIVATE . ${CMAKE_CURRENT_BINARY_DIR}
                             PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_include_directories(${library} SYSTEM PRIVATE ${HONE_SPIRV_INCLUDE_DIR})
  target_link_libraries(${library} PRIVATE ${HONE_MATH})
  # Folded floats must not depend on the processor: Arm would fuse a product with a sum, and the
  # x87 unit would round twice. MSVC does neither unless it is asked to.
  if(NOT MSVC)
    target_compile_options(${library} PRIVATE -ffp-contract=off)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64")
      target_compile_options(${library} PRIVATE -msse2 -mfpmath=sse)
    endif()
  elseif(CMAKE_C_COMPILER_ID STREQUAL Clang)
    target_compile_options(${library} PRIVATE /clang:-ffp-contract=off)
  endif()
endforeach()
