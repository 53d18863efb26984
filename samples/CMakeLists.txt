add_executable(hone-sample compute_work.c contest.c main.c pixel_work.c scene_work.c workloads.c)
target_link_libraries(hone-sample PRIVATE hone_gpu hone_toolkit hone_tuning)
if(WIN32)
  target_sources(hone-sample PRIVATE windows/no_picture.c)
else()
  target_sources(hone-sample PRIVATE picture.c)
  target_link_libraries(hone-sample PRIVATE png)
endif()
set_target_properties(hone-sample PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(hone-sample VkLayer_hone)

set(webgpu ${PROJECT_SOURCE_DIR}/tests/execution/webgpu)
hone_add_shaders(hone-sample SOURCES ${webgpu}/median.naga.spvasm ${webgpu}/median.comp)

set(with_ideal_form shaders/array_copy.comp shaders/convolution.comp shaders/push_constants.comp)
hone_add_shaders(hone-sample SUFFIX .ideal FLAGS -DIDEAL SOURCES ${with_ideal_form})
hone_add_shaders(hone-sample SUFFIX .256 FLAGS -DLENGTH=256u SOURCES shaders/array_copy.comp)
hone_add_shaders(hone-sample SUFFIX .256.ideal FLAGS -DLENGTH=256u -DIDEAL
                 SOURCES shaders/array_copy.comp)
hone_add_shaders(hone-sample INCLUDES shaders/buffers.glsl shaders/scene.glsl SOURCES
  ${with_ideal_form} shaders/access_chains.spvasm shaders/clamp.comp shaders/folding.comp
  shaders/lower_math.comp shaders/post.frag shaders/post.vert shaders/replicate.comp
  shaders/scene.frag shaders/scene.vert shaders/select.comp shaders/shifts.comp
  shaders/ubershader.comp)
set(tuned INCLUDES shaders/uniform_values.glsl
          SOURCES shaders/uniform_values.comp shaders/uniform_values.frag)
hone_add_shaders(hone-sample ${tuned})
hone_add_shaders(hone-sample SUFFIX .ideal FLAGS -DIDEAL ${tuned})
