#!/usr/bin/env bash
# The Arm build, under qemu. SYSTEM is a folder with its C library.
source "$(dirname "$0")/common.sh"

hone() {
  qemu-aarch64 -L "$SYSTEM" "$PORT/bin/hone" "$@"
}

test_the_layer_is_a_quiet_guest() {
  exits 0 cmake "-DLAYER=$PORT/lib/libVkLayer_hone.so" -DNM=llvm-nm -DOBJDUMP=llvm-objdump \
    -P "$SOURCE/tests/layer/footprint.cmake"
}

test_packages() {
  make_packages
  exits 0 dpkg-deb --info packages/hone_*_arm64.deb
  has out 'Architecture: arm64'
  has out 'Depends: .*libcjson1'
  tar -xf packages/hone-*-linux-aarch64.tar.gz --strip-components=1
  exits 0 file lib/libVkLayer_hone.so lib/hone/libcjson.so.1
  lacks out x86
  PORT=$PWD exits 0 hone passes
  has out inline
}

run_tests "$@"
