add_library(hone STATIC hone.c pass_list.c)
add_library(hone::hone ALIAS hone)
target_compile_definitions(hone PRIVATE HONE_VERSION="${PROJECT_VERSION}")
target_include_directories(hone PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(hone PRIVATE m)
