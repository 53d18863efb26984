# The manifest names the library by a relative path, so an install works under any prefix. The
# build tree is laid out like an install.
math(EXPR HONE_LIBRARY_ARCH "${CMAKE_SIZEOF_VOID_P} * 8")

# Of manifests with one name, vkconfig 3 hands the loader the one with the highest API version,
# whatever its kind or word size. So each gets a patch number of its own, which loaders ignore:
# implicit above explicit, and 64-bit above 32-bit.
if(HONE_LIBRARY_ARCH EQUAL 64)
  set(name VkLayer_hone.json)
  set(HONE_API_PATCH 341)
else()
  set(name VkLayer_hone_${HONE_LIBRARY_ARCH}.json)
  set(HONE_API_PATCH 339)
endif()

set(HONE_BUILT_MANIFEST ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d/${name} PARENT_SCOPE)

# Older loaders find a layer named in VK_INSTANCE_LAYERS only among the explicit ones.
foreach(folder implicit_layer.d explicit_layer.d)
  set(HONE_LIBRARY_PATH ../../../lib/libVkLayer_hone.so)
  configure_file(VkLayer_hone.json.in ${PROJECT_BINARY_DIR}/share/vulkan/${folder}/${name} @ONLY)

  file(RELATIVE_PATH HONE_LIBRARY_PATH ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/${folder}
       ${CMAKE_INSTALL_FULL_LIBDIR}/libVkLayer_hone.so)
  configure_file(VkLayer_hone.json.in ${folder}.install @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${folder}.install RENAME ${name}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/${folder} COMPONENT layer)

  math(EXPR HONE_API_PATCH "${HONE_API_PATCH} - 1")
endforeach()
