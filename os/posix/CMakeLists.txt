find_package(Threads REQUIRED)

target_sources(hone_os PRIVATE files.c shared_file.c system.c threads.c)
target_compile_definitions(hone_os PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64 _TIME_BITS=64)
target_link_libraries(hone_os PUBLIC Threads::Threads PRIVATE m ${CMAKE_DL_LIBS})

target_sources(hone_os_process PRIVATE children.c folders.c loader.c process.c)
target_compile_definitions(hone_os_process PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(hone_os_process PRIVATE ${CMAKE_DL_LIBS})

function(hone_make_guest_library target)
  list(JOIN ARGN "; " exports)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET default)
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map" LINKER:-z,nodelete)
endfunction()
