target_sources(hone_layer PRIVATE configure.c devices.c options.c replicate.c)

add_library(VkLayer_hone MODULE extensions.c instances.c)
target_link_libraries(VkLayer_hone PRIVATE hone_layer)
hone_make_guest_library(VkLayer_hone vkNegotiateLoaderLayerInterfaceVersion
                        hone_enumerate_instance_extensions)
set_target_properties(VkLayer_hone PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
install(TARGETS VkLayer_hone LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT layer)
