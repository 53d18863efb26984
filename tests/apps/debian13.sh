# shellcheck shell=bash disable=SC2034,SC2154
# What `run` takes from Debian 13, whatever this machine's release: Wine with DXVK, RetroArch, and
# GPUs' compilers. Each is unpacked in the cache, and bubblewrap puts it in place for one command.

# NAME PACKAGE...: sets `system`, and `inside`, which runs a command with that system's /usr.
use_system() {
  system=$(unpack_debian_13 "$@") || exit
  inside=(bwrap --die-with-parent --dev-bind / / --bind "$system/usr" /usr)
}

# Sets `wine`, which runs a Windows program with DXVK.
use_wine() {
  local name libraries
  use_system dxvk wine64 dxvk-wine64 libvulkan1
  # The package's `wineserver` is a script, and there is no shell inside.
  wine=(env "WINEPREFIX=$system-prefix" WINEDEBUG=-all
    'WINEDLLOVERRIDES=mscoree,mshtml=;d3d9,d3d11,dxgi=n' "${inside[@]}"
    --bind "$system/usr/lib/wine/wineserver64" /usr/lib/wine/wineserver /usr/lib/wine/wine64)
  libraries=$system-prefix/drive_c/windows/system32
  [[ ! -L $libraries/dxgi.dll ]] || return 0
  mkdir -p "$libraries"
  cp "$system/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$libraries"
  "${wine[@]}" wineboot &>"$work/wineboot.log" || die "Wine did not start; see $work/wineboot.log"
  for name in d3d9 d3d11 dxgi; do
    ln -sf "/usr/lib/dxvk/wine64/$name.dll.so" "$libraries/$name.dll"
  done
}

# DRIVER KERNEL_DRIVER VARIABLE=VALUE...: sets `apt`, `manifest`, and `on_driver`, which runs a command
# on that compiler. Nothing executes there. Its Mesa needs its own C library and dynamic linker, and
# its own libdrm: a conda program's would go past the stand-in for the kernel driver.
use_gpu_compiler() {
  local mesa libraries=/usr/lib/x86_64-linux-gnu linker=ld-linux-x86-64.so.2
  local clock=$build/tests/apps/libprocessor-clock.so
  mesa=$("$root/tests/bench/install-compilers") || exit
  apt=(bubblewrap) manifest=$mesa/usr/share/vulkan/icd.d/$1_icd.json
  on_driver=(bwrap --die-with-parent --dev-bind / /
    --bind "$mesa$libraries/$linker" "$libraries/$linker" --setenv LD_LIBRARY_PATH "$mesa$libraries"
    env "LD_PRELOAD=lib$2_noop_drm_shim.so $mesa$libraries/libdrm.so.2 $clock"
    MESA_VK_WSI_DEBUG=sw "${@:3}")
}
