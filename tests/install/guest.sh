#!/usr/bin/env bash
# Builds Hone inside another project, and with a packager's flags. Unoptimized, to be quick.
source "$(dirname "$0")/../support/harness.sh"
source "$(dirname "$0")/symbols.sh"

# check_parent CMAKE_OPTION...
check_parent() {
  exits 0 cmake -S "$SOURCE/tests/install/parent" -B parent -G Ninja "-DHONE_SOURCE=$SOURCE" "$@"
  has parent/CMakeCache.txt '^CMAKE_BUILD_TYPE:STRING=$'
  lacks parent/CMakeCache.txt \
    '^(BUILD_TESTING|CPACK|CMAKE_(CXX|PROJECT_VERSION|INSTALL_BINDIR)|HONE_(VULKAN|CJSON|XXHASH))'
  [[ $(cd parent && echo CPack* compile_commands*) == 'CPack* compile_commands*' ]]
  exits 0 ctest --test-dir parent --show-only
  has out 'Total Tests: 0'
  exits 0 cmake --build parent
  [[ $(find parent -name '*.a' -printf %f -o -name '*.so' -printf %f) == libhone.a ]]
  exits 0 parent/consumer <"$MODULE"
  exits 0 cmake --install parent --prefix "$PWD/installed"
  [[ ! -e installed ]]
}

test_fetch_content_with_the_parents_headers() {
  mkdir headers
  ln -s "$SPIRV_HEADERS/spirv" headers
  check_parent -DFETCH=ON "-DOWN_HEADERS=$PWD/headers"
  has parent/CMakeCache.txt "^HONE_SPIRV_INCLUDE_DIR:PATH=$PWD/headers"
}

test_add_subdirectory_with_flto() {
  check_parent -DCMAKE_C_FLAGS=-flto "-DCMAKE_PREFIX_PATH=${SPIRV_HEADERS%/include}"
  exports_only_the_interface parent/hone/optimizer/libhone.a
}

test_interprocedural_optimization() {
  exits 0 cmake -S "$SOURCE" -B whole -G Ninja -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON \
    -DCMAKE_BUILD_TYPE=None -DBUILD_TESTING=OFF "-DHONE_SPIRV_INCLUDE_DIR=$SPIRV_HEADERS" \
    "-DHONE_VULKAN_INCLUDE_DIR=$VULKAN_HEADERS"
  has whole/compile_commands.json -flto
  exits 0 cmake --build whole --parallel 2
  exports_only_the_interface whole/optimizer/libhone.a
  exits 0 cmake -DLAYER=whole/lib/libVkLayer_hone.so -DNM=nm -DOBJDUMP=objdump \
    -P "$SOURCE/tests/layer/footprint.cmake"
  exits 0 whole/bin/hone opt "$MODULE" -o found.spv
  "$HONE" opt "$MODULE" -o - | cmp - found.spv
}

run_tests "$@"
