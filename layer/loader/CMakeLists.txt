target_sources(hone_layer PRIVATE configure.c devices.c replicate.c)

add_library(VkLayer_hone MODULE instances.c)
target_link_libraries(VkLayer_hone PRIVATE hone_layer)
# nodelete: the loader unloads a layer with its instance, whatever threads are still inside it.
target_link_options(VkLayer_hone PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete)
set_target_properties(VkLayer_hone PROPERTIES C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS VkLayer_hone LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT layer)
