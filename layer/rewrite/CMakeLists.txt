target_sources(hone_layer PRIVATE batch.c identifiers.c identity.c modules.c pipelines.c rewrite.c
               shader.c sources.c summary.c variants.c)

# The grammar decides which modules the optimizer can read, so it is part of the fingerprint.
set(grammar ${HONE_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${grammar})
file(SHA1 ${grammar} grammar_hash)
set_source_files_properties(identity.c TARGET_DIRECTORY hone_layer PROPERTIES
                            COMPILE_DEFINITIONS HONE_GRAMMAR_HASH="${grammar_hash}")
