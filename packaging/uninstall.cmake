# Runs the uninstall script of this build tree's last install, wherever --prefix put it.
if(EXISTS ${CMAKE_BINARY_DIR}/install_manifest.txt)
  file(STRINGS install_manifest.txt script REGEX "/hone/uninstall$" ENCODING UTF-8)
endif()
if(NOT script OR NOT EXISTS "$ENV{DESTDIR}${script}")
  message(FATAL_ERROR "Nothing from this build tree is installed")
endif()
execute_process(COMMAND "$ENV{DESTDIR}${script}" COMMAND_ERROR_IS_FATAL ANY)
