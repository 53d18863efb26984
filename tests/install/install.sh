#!/usr/bin/env bash
# Installs and packages this build, and uses the result from another folder.
source "$(dirname "$0")/../support/harness.sh"
source "$(dirname "$0")/symbols.sh"
[[ -z $SANITIZERS ]] || skip "a sanitized library is not what gets installed"
needs jq
XDG_DATA_DIRS=${XDG_DATA_DIRS#*:} # hides the build tree's layer

# `cmake --install` overwrites the build tree's record of a real install.
install_to() {
  local record=$BUILD/install_manifest.txt
  [[ ! -e $record ]] || cp "$record" record
  exits 0 cmake --install "$BUILD" --prefix "$1"
  if [[ -e record ]]; then mv record "$record"; else rm "$record"; fi
}

# PREFIX [ROOT]: each manifest leads to a library of the word size that it declares.
check_manifests() {
  local manifests=("$1"/share/vulkan/{implicit,explicit}_layer.d/*.json) manifest library
  [[ ${#manifests[@]} == $((2 * LAYERS)) ]]
  for manifest in "${manifests[@]}"; do
    library=$(jq -r .layer.library_path "$manifest")
    if [[ $library == /* ]]; then library=${2:-}$library; else library=${manifest%/*}/$library; fi
    readelf -hd "$library" >out
    has out "Class: +ELF$(jq -r .layer.library_arch "$manifest")"
    lacks out 'RPATH|RUNPATH'
  done
}

check_command() {
  XDG_CACHE_HOME=$PWD/cache exits 0 "$1/bin/hone" run --log shaders -- "$SAMPLE" --plain --rounds 1 shifts
  has err 'shader [0-9a-f]{16} rewritten'
  readelf -d "$1/bin/hone" >out
  has out 'PATH.*\[\$ORIGIN/[^:]*/hone\]'
  ! grep -rlIF -e "$BUILD" -e "$SOURCE" "$1" || fail "these files name the build or source tree"
}

runs_with_the_variable() {
  HONE_ENABLE=1 HONE_LOG=summary exits 0 "$SAMPLE" --plain --rounds 1 shifts
  has err '^hone: summary: 1 shaders'
}

check_library() {
  local flags source=$SOURCE/tests/install
  eval "flags=($(PKG_CONFIG_PATH=$1/$LIBDIR/pkgconfig pkg-config --cflags --libs hone))"
  cc "$source/consumer.c" -o from_c "${flags[@]}"
  c++ -x c++ "$source/consumer.c" -o from_cpp "${flags[@]}"
  exits 0 cmake -S "$source/consumer" -B consumer "-DCMAKE_PREFIX_PATH=$1" -G "$GENERATOR"
  exits 0 cmake --build consumer
  for program in from_c from_cpp consumer/consumer; do
    exits 0 "./$program" <"$MODULE"
  done
  exports_only_the_interface "$1/$LIBDIR/libhone.a"
}

test_prefix_can_be_moved() {
  install_to "$PWD/first"
  mv first 'moved here'
  check_command "$PWD/moved here"
  exits 0 'moved here/bin/hone' doctor
  has out 'Warning .*hone install'
  exits 0 'moved here/bin/hone' install
  check_manifests "$PWD/moved here"
  XDG_DATA_DIRS="$PWD/moved here/share" runs_with_the_variable
  check_library "$PWD/moved here"
  exits 0 'moved here/share/hone/uninstall'
  [[ -z $(ls -A 'moved here') ]]
}

test_home_install_needs_only_the_variable() {
  mkdir -p home/.local/bin
  touch home/.local/bin/other
  install_to "$HOME/.local"
  runs_with_the_variable
  exits 0 home/.local/share/hone/uninstall
  [[ $(cd home/.local && find . -mindepth 1 | sort | xargs) == './bin ./bin/other' ]]
}

test_folders_may_be_links() {
  local folder
  for folder in share share/vulkan share/vulkan/implicit_layer.d bin; do
    rm -rf home/.local elsewhere
    mkdir -p "home/.local/$folder" elsewhere/deep
    mv "home/.local/$folder" elsewhere/deep/real
    ln -s "$PWD/elsewhere/deep/real" "home/.local/$folder"
    install_to home/.local
    runs_with_the_variable
    exits 0 home/.local/bin/hone doctor
    has out 'With hone run +the layer runs'
    [[ $folder != bin ]] || continue
    exits 0 home/.local/share/hone/uninstall
    [[ -z $(find -L home/.local -type f) ]]
  done
}

test_a_manifest_may_be_a_link() {
  local prefix folder=vulkan/implicit_layer.d
  install_to "$PWD/prefix"
  mkdir -p home/.local/share/$folder
  for prefix in "$PWD/prefix" "$BUILD"; do
    ln -sf "$prefix/share/$folder/VkLayer_hone.json" home/.local/share/$folder
    runs_with_the_variable
    exits 0 prefix/bin/hone doctor
    has out 'With hone run +the layer runs'
  done
}

test_tarball() {
  exits 0 cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B .
  mkdir unpacked
  tar -xf hone-*.tar.gz -C unpacked --strip-components 1
  check_manifests "$PWD/unpacked"
  check_command "$PWD/unpacked"
  XDG_DATA_DIRS=$PWD/unpacked/share runs_with_the_variable
  # All but the C library comes from the tarball, even where the system has a copy.
  env -u LD_LIBRARY_PATH ldd unpacked/bin/hone | grep -vE "lib[cm]\.so|ld-linux|vdso" >libraries
  has libraries "libcjson.so.1 => $PWD/unpacked/"
  [[ $(wc -l <libraries) == 1 ]]
  has unpacked/share/doc/hone/LICENSE.cJSON 'Permission is hereby granted'
  exits 0 unpacked/share/hone/uninstall
  [[ -z $(ls -A unpacked) ]]
}

test_with_debian_tools() {
  needs dpkg-shlibdeps
  needs man
  exits 0 env -u LD_LIBRARY_PATH cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B .
  exits 0 dpkg-deb --field hone_*.deb Depends
  has out 'libcjson1.*libvulkan1|libvulkan1.*libcjson1'
  dpkg-deb --extract hone_*.deb root
  [[ -z $(find root -iname '*cjson*') ]]
  check_manifests "$PWD/root/usr" "$PWD/root"
  check_command "$PWD/root/usr"
  check_library "$PWD/root/usr"
  exits 0 man --warnings -M "$PWD/root/usr/share/man" hone
  has out 'hone bisect'
  lacks err warning
}

run_tests "$@"
