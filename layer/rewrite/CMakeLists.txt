target_sources(hone_layer PRIVATE batch.c cache_control.c call.c create_info.c identifiers.c
  identity.c intake.c modules.c pipelines.c precompiled.c remembered.c request.c rewrite.c rewrites.c
  shader.c sources.c summary.c worth.c)

# Two builds of one version may rewrite differently, and must not take each other's answers.
file(GLOB_RECURSE deciding CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/optimizer/*.[ch]
     ${PROJECT_SOURCE_DIR}/optimizer/*.py ${PROJECT_SOURCE_DIR}/optimizer/*.txt *.[ch])
list(APPEND deciding ${HONE_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json)
add_custom_command(
  OUTPUT source_hash.h
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/hash_sources.py source_hash.h ${deciding}
  DEPENDS hash_sources.py ${deciding}
  VERBATIM)
add_custom_target(hone_source_hash DEPENDS source_hash.h)
add_dependencies(hone_layer hone_source_hash)
target_include_directories(hone_layer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
