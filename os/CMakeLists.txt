find_package(Threads REQUIRED)

add_library(hone_os STATIC files.c system.c threads.c)
target_compile_definitions(hone_os PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64 _TIME_BITS=64)
target_include_directories(hone_os PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(hone_os PUBLIC Threads::Threads PRIVATE m)

add_library(hone_os_process STATIC process.c process_folders.c)
target_compile_definitions(hone_os_process PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(hone_os_process PUBLIC hone_os PRIVATE ${CMAKE_DL_LIBS})
