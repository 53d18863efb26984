add_library(test_sandbox STATIC sandbox.c)
target_link_libraries(test_sandbox PUBLIC test_support test_unit hone_settings)

add_library(test_records STATIC records.c)
target_link_libraries(test_records PUBLIC test_sandbox cjson)

set(driver mock/driver.c mock/driver_commands.c mock/driver_shaders.c)
set_source_files_properties(${driver} PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
add_library(test_mock STATIC ${driver} mock/app.c mock/queue.c mock/recorder.c mock/tour.c
            ${PROJECT_SOURCE_DIR}/layer/loader/instances.c)
target_link_libraries(test_mock PUBLIC test_records hone_layer test_heap)

add_executable(layer-settings settings_test.c)
target_link_libraries(layer-settings PRIVATE test_sandbox)
target_compile_definitions(layer-settings PRIVATE
  SETTINGS_TABLE="${PROJECT_BINARY_DIR}/settings/settings_table.md"
  SETTINGS_MANUAL="${PROJECT_SOURCE_DIR}/docs/settings.md")
add_test(NAME layer.settings COMMAND layer-settings)

foreach(name features loops modules pipelines precompiled positions store recorder identity faults memory threads hosts tuning addresses)
  add_executable(layer-${name} ${name}_test.c)
  target_link_libraries(layer-${name} PRIVATE test_mock)
  add_test(NAME layer.${name} COMMAND layer-${name})
  set_tests_properties(layer.${name} PROPERTIES TIMEOUT 300)
endforeach()
set_tests_properties(layer.threads layer.store PROPERTIES LABELS threads)

# Hone knows Fossilize by its library's name.
add_library(stand_in_fossilize SHARED mock/fossilize.c)
set_target_properties(stand_in_fossilize PROPERTIES C_VISIBILITY_PRESET default)
target_include_directories(stand_in_fossilize SYSTEM PRIVATE ${HONE_VULKAN_INCLUDE_DIR})
target_link_libraries(layer-recorder PRIVATE stand_in_fossilize)

add_executable(bench-store store_benchmark.c)
target_link_libraries(bench-store PRIVATE test_mock)

add_dependencies(layer-hosts VkLayer_hone)
target_link_libraries(layer-hosts PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(layer-hosts PRIVATE LAYER_LIBRARY="$<TARGET_FILE:VkLayer_hone>"
                                               LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
# Without the locale's sources this fails, and the test that needs it is skipped.
if(NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/tr_TR.ISO-8859-9/LC_NUMERIC)
  execute_process(COMMAND localedef -i tr_TR -f ISO-8859-9
                          ${CMAKE_CURRENT_BINARY_DIR}/tr_TR.ISO-8859-9 ERROR_QUIET)
endif()

foreach(name loader routes observing)
  add_executable(layer-${name} ${name}_test.c)
  target_link_libraries(layer-${name} PRIVATE test_sandbox hone_gpu)
  add_dependencies(layer-${name} VkLayer_hone)
  hone_add_device_test(layer.${name} layer-${name})
endforeach()
target_link_libraries(layer-observing PRIVATE hone_tuning)
target_compile_definitions(layer-loader PRIVATE LAYER_MANIFEST="${HONE_BUILT_MANIFEST}")

add_test(NAME layer.footprint
         COMMAND ${CMAKE_COMMAND} -DLAYER=$<TARGET_FILE:VkLayer_hone> -DNM=${CMAKE_NM}
                 -DOBJDUMP=${CMAKE_OBJDUMP} -P ${CMAKE_CURRENT_SOURCE_DIR}/footprint.cmake)
add_test(NAME layer.manifests COMMAND ${CMAKE_COMMAND} -DMANIFEST=${HONE_BUILT_MANIFEST}
                                      -P ${CMAKE_CURRENT_SOURCE_DIR}/manifests.cmake)

add_subdirectory(profile)
add_subdirectory(twins)
