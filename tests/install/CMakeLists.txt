hone_add_shell_test(install.packages install.sh ON_DEVICE
  BUILD=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR} GENERATOR=${CMAKE_GENERATOR}
  SANITIZERS=${HONE_SANITIZE} MODULE=${PROJECT_BINARY_DIR}/samples/shaders/folding.comp.spv)
