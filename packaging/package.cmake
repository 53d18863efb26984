# CPack reads this once for each kind of package.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(ENV{HONE_PACKAGE_PREFIX} /usr)
else()
  set(ENV{HONE_PACKAGE_PREFIX} anywhere)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build_folder}" hone bundled /)
endif()
