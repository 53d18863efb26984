# The layer and its manifests have their rules beside them. Every installed file finds the others
# by a relative path, so the prefix can be chosen at install time, or moved afterwards.
include(CMakePackageConfigHelpers)

option(HONE_32BIT_LAYER "Also build a 32-bit layer, for 32-bit programs (needs cc -m32)" OFF)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(generated ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS hone_command)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
configure_file(${packaging}/hone.1.in ${generated}/hone.1 @ONLY)
install(FILES ${generated}/hone.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(TARGETS hone EXPORT hone)
install(FILES ${PROJECT_SOURCE_DIR}/optimizer/include/hone.h TYPE INCLUDE)
install(EXPORT hone NAMESPACE hone:: FILE hone-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
write_basic_package_version_file(${generated}/hone-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/hone-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/hone)

file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/hone.pc.in ${generated}/hone.pc @ONLY)
install(FILES ${generated}/hone.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH prefix_from_script ${CMAKE_INSTALL_FULL_DATADIR}/hone ${CMAKE_INSTALL_PREFIX})
configure_file(${packaging}/uninstall.sh ${generated}/uninstall @ONLY)
install(PROGRAMS ${generated}/uninstall DESTINATION ${CMAKE_INSTALL_DATADIR}/hone)
add_custom_target(uninstall COMMAND ${CMAKE_COMMAND} -P ${packaging}/uninstall.cmake VERBATIM)

if(HONE_32BIT_LAYER)
  include(ExternalProject)
  set(staged ${PROJECT_BINARY_DIR}/layer32/staged)
  ExternalProject_Add(layer32
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    PREFIX ${PROJECT_BINARY_DIR}/layer32
    CMAKE_ARGS "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -m32 -Wno-psabi"
               -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}
               -DBUILD_TESTING=OFF -DHONE_WERROR=${HONE_WERROR}
               -DHONE_CJSON=${HONE_CJSON} -DHONE_SPIRV_INCLUDE_DIR=${HONE_SPIRV_INCLUDE_DIR}
               -DHONE_VULKAN_INCLUDE_DIR=${HONE_VULKAN_INCLUDE_DIR}
               -DCMAKE_INSTALL_PREFIX=${staged} -DCMAKE_INSTALL_LIBDIR=lib32
               -DCMAKE_INSTALL_DATADIR:STRING=${CMAKE_INSTALL_DATADIR}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target VkLayer_hone
    BUILD_ALWAYS ON
    INSTALL_COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR
                    ${CMAKE_COMMAND} --install . --component layer)
  install(DIRECTORY ${staged}/ DESTINATION . COMPONENT layer)
endif()

# A tarball cannot ask for a package, so it alone brings the command's cJSON, in a private folder.
file(RELATIVE_PATH private_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/hone)
set_target_properties(hone_command PROPERTIES INSTALL_RPATH $ORIGIN/${private_from_bin})
file(REAL_PATH ${HONE_CJSON} cjson_library)
find_file(HONE_CJSON_HEADER cjson/cJSON.h REQUIRED)
file(READ ${HONE_CJSON_HEADER} cjson_header)
string(REGEX MATCH "Copyright[^*]*" cjson_license "${cjson_header}")
file(WRITE ${generated}/LICENSE.cJSON "${cjson_license}")
set(only_in_tarball COMPONENT bundled EXCLUDE_FROM_ALL)
install(FILES ${cjson_library} RENAME libcjson.so.1 DESTINATION ${CMAKE_INSTALL_LIBDIR}/hone
        ${only_in_tarball})
install(FILES ${generated}/LICENSE.cJSON TYPE DOC ${only_in_tarball})

set(CPACK_PROJECT_CONFIG_FILE ${packaging}/tarball.cmake)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Hone project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
string(CONCAT CPACK_PACKAGE_DESCRIPTION
    "Hone rewrites shaders at pipeline creation, so that drivers compile them sooner.\n"
    "This package has the layer, the hone command and the libhone library.")
set(CPACK_PACKAGE_FILE_NAME hone-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
