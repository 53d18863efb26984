#!/usr/bin/env bash
# Builds Hone inside another project, and with a packager's flags. Unoptimized, to be quick.
source "$(dirname "$0")/../support/harness.sh"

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

test_add_subdirectory() {
  check_parent "-DCMAKE_PREFIX_PATH=${SPIRV_HEADERS%/include}"
}

test_fetch_content_with_the_parents_headers() {
  mkdir headers
  ln -s "$SPIRV_HEADERS/spirv" headers
  check_parent -DFETCH=ON "-DOWN_HEADERS=$PWD/headers"
  has parent/CMakeCache.txt "^HONE_SPIRV_INCLUDE_DIR:PATH=$PWD/headers"
}

run_tests "$@"
