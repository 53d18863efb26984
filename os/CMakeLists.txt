# hone_os is what the layer may use too. Each system has a folder, beside the code that all share.
add_library(hone_os STATIC format.c paths.c)
target_include_directories(hone_os PUBLIC ${PROJECT_SOURCE_DIR})

add_library(hone_os_process STATIC input.c manifests.c walk.c)
target_link_libraries(hone_os_process PUBLIC hone_os)

# Each also defines hone_make_guest_library(TARGET EXPORT...): a module exports only those, and
# stays loaded, since the loader unloads a layer whatever threads are still inside it.
if(WIN32)
  add_subdirectory(windows)
else()
  add_subdirectory(posix)
endif()
