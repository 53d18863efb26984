# The layer exports only what the loader looks for, needs no library that a host could have an old copy of, and
# cannot end the process. Run with -DLAYER=library -DNM=nm -DOBJDUMP=objdump.
function(list_matches variable pattern)
  execute_process(COMMAND ${ARGN} ${LAYER} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "${pattern}" matches "${output}")
  set(${variable} "${matches}" PARENT_SCOPE)
endfunction()

list_matches(exports "[A-Za-z0-9_]+\n" ${NM} --dynamic --defined-only)
if(NOT exports STREQUAL "hone_enumerate_instance_extensions\n;vkNegotiateLoaderLayerInterfaceVersion\n")
  message(FATAL_ERROR "The layer exports ${exports}")
endif()

list_matches(libraries "(NEEDED|RUNPATH|RPATH) +[^\n]+" ${OBJDUMP} --private-headers)
list(FILTER libraries EXCLUDE REGEX "NEEDED +(lib(c|dl|m|pthread|asan|ubsan|tsan)\\.so|ld-linux)")
if(libraries)
  message(FATAL_ERROR "The layer has ${libraries}")
endif()

list_matches(endings " (_?exit|abort)[@\n]" ${NM} --dynamic --undefined-only)
if(endings)
  message(FATAL_ERROR "The layer calls ${endings}")
endif()
