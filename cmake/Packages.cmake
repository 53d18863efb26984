# A zip file for Windows; a .deb and a tarball for Linux.
set(CPACK_PACKAGE_CONTACT "The Hone project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
string(CONCAT CPACK_PACKAGE_DESCRIPTION
    "Hone rewrites shaders at pipeline creation, so that drivers compile them sooner.\n"
    "This package has the layer, the hone command and the libhone library.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
string(TOLOWER hone-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)

file(READ ${HONE_CJSON_INCLUDE_DIR}/cjson/cJSON.h cjson_header)
string(REGEX MATCH "Copyright[^*]*" cjson_license "${cjson_header}")
file(WRITE ${generated}/LICENSE.cJSON "${cjson_license}")

if(WIN32)
  install(FILES ${generated}/LICENSE.cJSON TYPE DOC)
  set(CPACK_GENERATOR ZIP)
  include(CPack)
  return()
endif()

# A tarball cannot ask for a package, so it alone brings the command's cJSON, in a private folder.
file(RELATIVE_PATH private_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/hone)
set_target_properties(hone_command PROPERTIES INSTALL_RPATH $ORIGIN/${private_from_bin})
file(REAL_PATH ${HONE_CJSON} cjson_library)
set(only_in_tarball COMPONENT bundled EXCLUDE_FROM_ALL)
install(FILES ${cjson_library} RENAME libcjson.so.1 DESTINATION ${CMAKE_INSTALL_LIBDIR}/hone
        ${only_in_tarball})
install(FILES ${generated}/LICENSE.cJSON TYPE DOC ${only_in_tarball})

set(CPACK_PROJECT_CONFIG_FILE ${packaging}/package.cmake)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1 ${HONE_DEBIAN_DEPENDS})
list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
if(NOT HONE_DEBIAN_DEPENDS) # a toolchain file gives them, where dpkg cannot work them out
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
