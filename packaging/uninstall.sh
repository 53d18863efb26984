#!/bin/sh
# Removes Hone from the prefix that this script was installed in.
set -eu
script=$(readlink -f "$0")
if dpkg-query --search "$script" >/dev/null 2>&1; then
  echo "Hone was installed from a package. Remove it with: apt-get remove hone" >&2
  exit 1
fi

# The way up is the way that the script was named by, since a folder on it may be a link.
[ -L "$0" ] || script=$0
cd "$(dirname "$script")/@prefix_from_script@"

# The system's own prefixes keep their standard folders, even if empty.
is_standard() {
  case $PWD/$1 in
    /usr/local/share/man) true ;;
    /usr/local/*/*) false ;;
    /usr/local/*) true ;;
    /usr/*/*) false ;;
    /usr/*) true ;;
    *) false ;;
  esac
}

for file in \
  "@CMAKE_INSTALL_BINDIR@/hone" \
  "@CMAKE_INSTALL_INCLUDEDIR@/hone.h" \
  "@CMAKE_INSTALL_LIBDIR@/libhone.a" \
  "@CMAKE_INSTALL_LIBDIR@/libVkLayer_hone.so" \
  "@CMAKE_INSTALL_LIBDIR@/pkgconfig/hone.pc" \
  "@CMAKE_INSTALL_LIBDIR@"/cmake/hone/hone-config*.cmake \
  "@CMAKE_INSTALL_LIBDIR@/hone/libcjson.so.1" \
  lib32/libVkLayer_hone.so \
  "@CMAKE_INSTALL_DATADIR@"/vulkan/*plicit_layer.d/VkLayer_hone*.json \
  "@CMAKE_INSTALL_DOCDIR@"/LICENSE* \
  "@CMAKE_INSTALL_MANDIR@/man1/hone.1" \
  "@CMAKE_INSTALL_DATADIR@/hone/uninstall"; do
  [ -e "$file" ] || continue
  rm "$file"
  folder=$(dirname "$file")
  while [ "$folder" != . ] && ! is_standard "$folder" && rmdir "$folder" 2>/dev/null; do
    folder=$(dirname "$folder")
  done
done
echo "Removed Hone from $PWD"
