add_executable(check-dumps check_dumps.c)
target_link_libraries(check-dumps PRIVATE test_support)

# `run` installs programs, so it is no part of ctest. This builds what it needs.
add_custom_target(apps-tools DEPENDS check-dumps hone_command VkLayer_hone model.gguf)
add_custom_command(OUTPUT model.gguf DEPENDS make_model.py VERBATIM
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/make_model.py model.gguf)

find_path(HONE_X11_INCLUDE_DIR X11/X.h)
find_library(HONE_X11_LIBRARY X11 NO_CMAKE_PATH)
if(HONE_X11_INCLUDE_DIR AND HONE_X11_LIBRARY)
  add_executable(last-frame last_frame.c)
  target_link_libraries(last-frame PRIVATE test_support X11)
  add_dependencies(apps-tools last-frame)
endif()
