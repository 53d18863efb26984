# The build tree is laid out like an install.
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

file(READ VkLayer_hone.json.in template)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VkLayer_hone.json.in)

set(HONE_BUILT_MANIFEST ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d/${name} PARENT_SCOPE)

# Windows takes a relative path by its letters, so that is safe. Linux follows links first, so there
# the path is absolute; for an install, packaging/manifests.cmake.in makes it so.
function(set_library_path relative absolute)
  if(WIN32) # the loader takes a path without a backslash for a bare name
    string(REPLACE / [[\\]] path ${relative}/VkLayer_hone.dll)
  else()
    set(path ${absolute}/libVkLayer_hone.so)
  endif()
  set(HONE_LIBRARY_PATH "${path}" PARENT_SCOPE)
endfunction()

# Older loaders find a layer named in VK_INSTANCE_LAYERS only among the explicit ones.
foreach(folder implicit_layer.d explicit_layer.d)
  set_library_path(../../../lib ${PROJECT_BINARY_DIR}/lib)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/share/vulkan/${folder}/${name} CONTENT "${template}" @ONLY)

  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/${folder}
       ${CMAKE_INSTALL_FULL_LIBDIR})
  set_library_path(${libraries} ${CMAKE_INSTALL_FULL_LIBDIR})
  file(CONFIGURE OUTPUT ${folder}.install CONTENT "${template}" @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${folder}.install RENAME ${name}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/${folder} COMPONENT layer)

  # For the explicit one, in which the loader would warn about a function for implicit layers.
  math(EXPR HONE_API_PATCH "${HONE_API_PATCH} - 1")
  string(REGEX REPLACE " *\"pre_instance_functions\"[^\n]*\n" "" template "${template}")
endforeach()

if(NOT WIN32)
  configure_file(${PROJECT_SOURCE_DIR}/packaging/manifests.cmake.in manifests.cmake @ONLY)
  install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/manifests.cmake COMPONENT layer)
  install(CODE "name_library(${name} \"${CMAKE_INSTALL_LIBDIR}\")" COMPONENT layer)
endif()
