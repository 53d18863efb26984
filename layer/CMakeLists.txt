find_path(HONE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(headers ${HONE_VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h ${CMAKE_CURRENT_SOURCE_DIR}/vulkan.h)
add_custom_command(
  OUTPUT struct_sizes.inc
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_struct_sizes.py
          struct_sizes.inc ${headers}
  DEPENDS generate_struct_sizes.py ${headers}
  VERBATIM)

# Tests link this into programs that stand in for the loader.
add_library(hone_layer STATIC
  batch.c
  chain.c
  configure.c
  device.c
  handle_map.c
  hash.c
  identity.c
  instance.c
  log.c
  modules.c
  pipelines.c
  registry.c
  replicate.c
  scratch.c
  shader.c
  sources.c
  summary.c
  variants.c
  struct_sizes.inc)
add_subdirectory(adaptive)
add_subdirectory(profile)
target_include_directories(hone_layer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(hone_layer SYSTEM PUBLIC ${HONE_VULKAN_INCLUDE_DIR}
                                                    ${HONE_XXHASH_INCLUDE_DIR})
target_link_libraries(hone_layer PUBLIC hone_settings)

add_library(VkLayer_hone MODULE negotiate.c)
target_link_libraries(VkLayer_hone PRIVATE hone_layer)
# nodelete: the loader unloads a layer with its instance, whatever threads are still inside it.
target_link_options(VkLayer_hone PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete)
set_target_properties(VkLayer_hone PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS VkLayer_hone LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT layer)
