target_sources(hone_layer PRIVATE amend.c chain.c commands.c device.c handle_map.c hash.c host_buffer.c
               instance.c log.c lookup.c presence.c quirks.c registry.c scratch.c store.c)

find_file(HONE_VULKAN_REGISTRY vk.xml HINTS ${HONE_VULKAN_INCLUDE_DIR}/../share/vulkan/registry
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(inputs ${HONE_VULKAN_REGISTRY} ${HONE_VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h
           ${CMAKE_CURRENT_SOURCE_DIR}/vulkan.h)
set(outputs actions.inc command_members.inc command_names.inc struct_sizes.inc waits.inc)
add_custom_command(
  OUTPUT ${outputs}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${inputs}
  DEPENDS generate.py ${inputs}
  VERBATIM)
add_custom_target(hone_layer_generated DEPENDS ${outputs})
add_dependencies(hone_layer hone_layer_generated)
target_include_directories(hone_layer PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
