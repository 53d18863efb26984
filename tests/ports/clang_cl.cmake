# clang-cl on Linux, with Wine's headers in place of the SDK.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-14)
set(CMAKE_LINKER lld-link-14)
set(CMAKE_AR llvm-lib-14)
set(CMAKE_RC_COMPILER llvm-rc-14)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(headers /usr/include/wine/wine)
# They lack a standard macro, and define a function that is built into the compiler.
set(repairs "-DFE_DFL_ENV=0 -D_InterlockedCompareExchange128=wine_compare_exchange")
set(CMAKE_C_FLAGS_INIT "/imsvc${headers}/msvcrt /imsvc${headers}/windows -D_UCRT ${repairs}")
