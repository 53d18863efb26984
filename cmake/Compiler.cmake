option(HONE_WERROR "Treat compiler warnings as errors" OFF)
set(HONE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(MSVC)
  set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded) # a game may bring an older runtime DLL
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  add_compile_options(/W4 /utf-8 $<$<BOOL:${HONE_WERROR}>:/WX>
                      "$<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics;/Zc:preprocessor>")
else()
  add_compile_options(-Wall -Wextra $<$<BOOL:${HONE_WERROR}>:-Werror>)
endif()
if(NOT CMAKE_C_COMPILER_ID STREQUAL MSVC)
  add_compile_options(-Wpedantic -Wshadow -Wvla
                      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endif()
if(MINGW)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_link_options(-static) # the compiler's own libraries
  add_link_options(LINKER:--enable-stdcall-fixup) # 32-bit symbols have a suffix that exports lack
endif()
if(HONE_SANITIZE)
  add_compile_options(-fsanitize=${HONE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${HONE_SANITIZE})
endif()
