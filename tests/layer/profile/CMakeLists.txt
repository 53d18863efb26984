add_library(test_records STATIC records.c)
target_link_libraries(test_records PUBLIC test_sandbox cjson)

add_library(test_recorder STATIC ../mock/recorder.c)
target_link_libraries(test_recorder PUBLIC test_mock test_records)

foreach(name records timing)
  add_executable(layer-profile-${name} ${name}_test.c)
  target_link_libraries(layer-profile-${name} PRIVATE test_recorder)
  add_test(NAME layer.profile.${name} COMMAND layer-profile-${name})
endforeach()

add_executable(layer-profile-device device_test.c)
target_link_libraries(layer-profile-device PRIVATE test_records hone_gpu)
add_dependencies(layer-profile-device VkLayer_hone)
hone_add_device_test(layer.profile.device layer-profile-device)
set_tests_properties(layer.profile.device PROPERTIES TIMEOUT 300)
