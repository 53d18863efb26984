set(grammar ${HONE_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/core/generate_grammar.py)
set(reviewed ${CMAKE_CURRENT_SOURCE_DIR}/core/reviewed.txt)
add_custom_command(OUTPUT grammar_tables.c
  COMMAND Python3::Interpreter ${generator} ${grammar} ${reviewed} grammar_tables.c
  DEPENDS ${generator} ${grammar} ${reviewed} VERBATIM)

add_library(hone_objects OBJECT
  hone.c
  pipeline.c
  analysis/calls.c
  analysis/cfg.c
  analysis/decisive.c
  analysis/effects.c
  analysis/float_shaping.c
  analysis/flows.c
  analysis/locals.c
  analysis/origins.c
  analysis/pointers.c
  analysis/push_constants.c
  analysis/trips.c
  analysis/uniformity.c
  cloning/clone.c
  cloning/demote.c
  cloning/returns.c
  core/annotations.c
  core/constants.c
  core/edit.c
  core/facts.c
  core/floats.c
  core/memory.c
  core/module.c
  core/operands.c
  core/pass_list.c
  core/reader.c
  core/renumbering.c
  core/table.c
  core/types.c
  core/writer.c
  passes/blocks.c
  passes/components.c
  passes/constructs.c
  passes/copies.c
  passes/dead_code.c
  passes/dead_declarations.c
  passes/declarations.c
  passes/early_exits.c
  passes/exact.c
  passes/handles.c
  passes/inline.c
  passes/inline_policy.c
  passes/legalize.c
  passes/localize.c
  passes/loop_lanes.c
  passes/lower_math.c
  passes/memory.c
  passes/narrow_loads.c
  passes/parameters.c
  passes/propagate.c
  passes/replicate.c
  passes/sample_rate.c
  passes/selects.c
  passes/simplify.c
  passes/specialize.c
  passes/split.c
  passes/ssa.c
  passes/tables.c
  passes/unroll.c
  passes/unroll_policy.c
  rules/access_chains.c
  rules/aggregates.c
  rules/clamp.c
  rules/conversions.c
  rules/evaluate.c
  rules/evaluate_float.c
  rules/evaluate_integer.c
  rules/extracts.c
  rules/fast_math.c
  rules/integers.c
  rules/logic.c
  rules/rules.c
  rules/shifts.c
  rules/terminators.c
  rules/vectors.c
  ${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.c)
target_compile_definitions(hone_objects PRIVATE HONE_VERSION="${PROJECT_VERSION}")
target_include_directories(hone_objects PRIVATE . include)
target_include_directories(hone_objects SYSTEM PRIVATE ${HONE_SPIRV_INCLUDE_DIR})
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64")
  # The x87 unit would round folded floats twice.
  target_compile_options(hone_objects PRIVATE -msse2 -mfpmath=sse)
endif()

# The archive holds one object, in which only hone.h's names are global: the optimizer's own short
# names cannot clash with a program's.
separate_arguments(compiler_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
add_custom_command(OUTPUT libhone.o
  COMMAND ${CMAKE_C_COMPILER} ${compiler_flags} -r -nostdlib -o libhone.o
          $<TARGET_OBJECTS:hone_objects>
  COMMAND ${CMAKE_OBJCOPY} --wildcard -G hone_* -G __* libhone.o
  DEPENDS hone_objects $<TARGET_OBJECTS:hone_objects> COMMAND_EXPAND_LISTS VERBATIM)

add_library(hone STATIC ${CMAKE_CURRENT_BINARY_DIR}/libhone.o)
add_library(hone::hone ALIAS hone)
set_target_properties(hone PROPERTIES LINKER_LANGUAGE C)
target_include_directories(hone PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(hone PRIVATE m)
