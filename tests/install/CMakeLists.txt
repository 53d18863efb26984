# The test builds this against the install; here it gets the warnings and the lint.
add_library(install-consumer OBJECT consumer.c)
target_link_libraries(install-consumer PRIVATE hone::hone)

set(module ${PROJECT_BINARY_DIR}/samples/shaders/folding.comp.spv)
hone_add_shell_test(install.packages install.sh ON_DEVICE
  BUILD=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR} GENERATOR=${CMAKE_GENERATOR}
  LAYERS=$<IF:$<BOOL:${HONE_32BIT_LAYER}>,2,1>
  SANITIZERS=${HONE_SANITIZE} MODULE=${module})

if(NOT HONE_SANITIZE) # its builds are its own, so sanitizers would only repeat it
  hone_add_shell_test(install.guest guest.sh MODULE=${module}
    SPIRV_HEADERS=${HONE_SPIRV_INCLUDE_DIR} VULKAN_HEADERS=${HONE_VULKAN_INCLUDE_DIR})
endif()
