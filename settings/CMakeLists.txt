set(manifest ${PROJECT_SOURCE_DIR}/manifest/VkLayer_hone.json.in)
foreach(table settings_table.h settings_table.md)
  add_custom_command(
    OUTPUT ${table}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_table.py ${manifest} ${table}
    DEPENDS generate_table.py ${manifest}
    VERBATIM)
endforeach()

add_library(hone_settings STATIC lists.c settings.c sources.c text.c settings_table.h
            settings_table.md)
target_include_directories(hone_settings PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hone_settings PUBLIC hone hone_os)
