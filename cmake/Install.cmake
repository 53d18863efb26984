# The layer and its manifests have their rules beside them. Every other installed file finds the
# rest by a relative path, so the prefix can be chosen at install time, or moved afterwards.
include(CMakePackageConfigHelpers)

option(HONE_32BIT_LAYER "Also build a 32-bit layer, for 32-bit programs (needs cc -m32)" OFF)
set(HONE_32BIT_TOOLCHAIN "" CACHE FILEPATH "A toolchain file for that layer, in place of -m32")

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(generated ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS hone_command)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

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

if(NOT WIN32)
  configure_file(${packaging}/hone.1.in ${generated}/hone.1 @ONLY)
  install(FILES ${generated}/hone.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

  file(RELATIVE_PATH prefix_from_script ${CMAKE_INSTALL_FULL_DATADIR}/hone ${CMAKE_INSTALL_PREFIX})
  configure_file(${packaging}/uninstall.sh ${generated}/uninstall @ONLY)
  install(PROGRAMS ${generated}/uninstall DESTINATION ${CMAKE_INSTALL_DATADIR}/hone)
  add_custom_target(uninstall COMMAND ${CMAKE_COMMAND} -P ${packaging}/uninstall.cmake VERBATIM)
endif()

if(HONE_32BIT_LAYER)
  if(HONE_32BIT_TOOLCHAIN)
    set(compiler --toolchain ${HONE_32BIT_TOOLCHAIN})
  else()
    set(compiler "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -m32 -Wno-psabi"
                 -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER})
  endif()
  set(inherited "")
  foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER_LAUNCHER CMAKE_C_FLAGS_RELEASE HONE_WERROR HONE_CJSON
               HONE_CJSON_INCLUDE_DIR HONE_SPIRV_INCLUDE_DIR HONE_VULKAN_INCLUDE_DIR
               HONE_VULKAN_REGISTRY HONE_XXHASH_INCLUDE_DIR)
    list(APPEND inherited "-D${name}=${${name}}")
  endforeach()
  include(ExternalProject)
  set(staged ${PROJECT_BINARY_DIR}/layer32/staged)
  ExternalProject_Add(layer32
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    PREFIX ${PROJECT_BINARY_DIR}/layer32
    CMAKE_ARGS ${compiler} ${inherited} -DBUILD_TESTING=OFF
               -DCMAKE_INSTALL_PREFIX=${staged} -DCMAKE_INSTALL_LIBDIR=lib32
               -DCMAKE_INSTALL_DATADIR:STRING=${CMAKE_INSTALL_DATADIR}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target VkLayer_hone
    BUILD_ALWAYS ON
    INSTALL_COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR
                    ${CMAKE_COMMAND} --install . --component layer)
  install(DIRECTORY ${staged}/ DESTINATION . COMPONENT layer)
  if(NOT WIN32)
    install(SCRIPT ${PROJECT_BINARY_DIR}/manifest/manifests.cmake COMPONENT layer)
    install(CODE "name_library(VkLayer_hone_32.json lib32)" COMPONENT layer)
  endif()
endif()
