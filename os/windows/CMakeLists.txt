target_sources(hone_os PRIVATE files.c shared_file.c system.c threads.c win32.c)
target_link_libraries(hone_os PRIVATE advapi32 ntdll)

target_sources(hone_os_process PRIVATE command_line.c folders.c loader.c process.c)
target_link_libraries(hone_os_process PRIVATE shell32)

foreach(library hone_os hone_os_process)
  target_compile_definitions(${library} PRIVATE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endforeach()

function(hone_make_guest_library target)
  list(JOIN ARGN "\n" exports)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${exports}\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.c
                                   ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
  set_target_properties(${target} PROPERTIES PREFIX "")
endfunction()
