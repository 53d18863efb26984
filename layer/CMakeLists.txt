# Tests link this into programs that stand in for the loader.
add_library(hone_layer STATIC)
target_include_directories(hone_layer SYSTEM PUBLIC ${HONE_VULKAN_INCLUDE_DIR}
                                                    ${HONE_XXHASH_INCLUDE_DIR})
target_link_libraries(hone_layer PUBLIC hone_tuning)

# A folder includes only from those before it, and no feature from another.
foreach(folder base rewrite tracking twins profile tuning loader)
  add_subdirectory(${folder})
endforeach()
