# What the samples and tests need beyond the product's own dependencies.
find_library(HONE_VULKAN_LOADER vulkan REQUIRED)
find_program(HONE_GLSLANG glslangValidator REQUIRED)
find_program(HONE_SPIRV_AS spirv-as REQUIRED)

# hone_add_shaders(TARGET SOURCES file... [INCLUDES file...] [SUFFIX text] [FLAGS flag...])
#
# Compiles GLSL, and assembles *.spvasm, to ${CMAKE_CURRENT_BINARY_DIR}/shaders/NAME.spv before
# TARGET is built. NAME is the source's whole file name and then SUFFIX, as in "blur.comp.spv".
# TARGET's code gets that folder as the string SHADER_DIR. A TARGET that does not exist is made.
function(hone_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SUFFIX "SOURCES;INCLUDES;FLAGS")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders)
  file(MAKE_DIRECTORY ${folder})
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    set(output ${folder}/${name}${arg_SUFFIX}.spv)
    if(name MATCHES "\\.spvasm$")
      set(compile ${HONE_SPIRV_AS})
    else()
      set(compile ${HONE_GLSLANG} --quiet -V)
    endif()
    add_custom_command(OUTPUT ${output} DEPENDS ${source} ${arg_INCLUDES} VERBATIM
      COMMAND ${compile} --target-env vulkan1.2 ${arg_FLAGS} ${source} -o ${output})
    target_sources(${target} PRIVATE ${output})
  endforeach()
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL UTILITY)
    target_compile_definitions(${target} PRIVATE SHADER_DIR="${folder}")
  endif()
endfunction()
