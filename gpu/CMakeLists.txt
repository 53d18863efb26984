add_library(hone_gpu STATIC compute.c device.c graphics.c instance.c resources.c)
target_include_directories(hone_gpu PUBLIC .)
target_include_directories(hone_gpu SYSTEM PUBLIC ${HONE_VULKAN_INCLUDE_DIR})
target_link_libraries(hone_gpu PUBLIC ${HONE_VULKAN_LOADER})
