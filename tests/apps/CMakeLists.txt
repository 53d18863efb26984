add_executable(check-dumps check_dumps.c)
target_link_libraries(check-dumps PRIVATE test_support)

# `run` installs programs, so it is no part of ctest. This builds what it needs.
add_custom_target(apps-tools DEPENDS bench-machine-code check-dumps hone_command VkLayer_hone model.gguf)
add_custom_command(OUTPUT model.gguf DEPENDS make_model.py VERBATIM
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/make_model.py model.gguf)

add_executable(ubershader ubershader.c)
target_link_libraries(ubershader PRIVATE hone_gpu)
hone_add_shaders(ubershader SOURCES ${PROJECT_SOURCE_DIR}/samples/shaders/ubershader.comp)
add_dependencies(apps-tools ubershader)

function(add_preloaded name source)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET default)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_dependencies(apps-tools ${name})
endfunction()

add_preloaded(processor-clock processor_clock.c ${CMAKE_DL_LIBS})
target_compile_definitions(processor-clock PRIVATE CHOSEN_CLOCK=CLOCK_THREAD_CPUTIME_ID)
add_preloaded(whole-processor-clock processor_clock.c ${CMAKE_DL_LIBS})
target_compile_definitions(whole-processor-clock PRIVATE CHOSEN_CLOCK=CLOCK_PROCESS_CPUTIME_ID)
add_preloaded(submission-limit submission_limit.c ${CMAKE_DL_LIBS})
find_path(HONE_XCB_INCLUDE_DIR xcb/xcb.h NO_CMAKE_PATH)
if(HONE_XCB_INCLUDE_DIR)
  add_preloaded(last-frame last_frame.c xcb)
endif()
