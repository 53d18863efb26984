# What the layer and the command need beyond the library.
find_path(HONE_VULKAN_INCLUDE_DIR vulkan/vk_layer.h REQUIRED)
find_path(HONE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_library(HONE_CJSON cjson REQUIRED)
find_path(HONE_CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
add_library(hone_cjson INTERFACE)
target_link_libraries(hone_cjson INTERFACE ${HONE_CJSON})
target_include_directories(hone_cjson SYSTEM INTERFACE ${HONE_CJSON_INCLUDE_DIR})
if(WIN32) # where it is a static library
  target_compile_definitions(hone_cjson INTERFACE CJSON_HIDE_SYMBOLS)
endif()
