# CMAKE_PREFIX_PATH selects the toolchain: a conda environment, or the distribution by default.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_path(HONE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)
find_path(HONE_VULKAN_INCLUDE_DIR vulkan/vk_layer.h REQUIRED)
