# shellcheck shell=bash disable=SC2034,SC2154
# What `run` takes from other releases of Debian: Wine with DXVK and RetroArch from 13, and GPUs'
# compilers from unstable. Each is unpacked in the cache, and bubblewrap puts it in place for one command.

# NAME PACKAGE...: sets `system`, and `inside`, which runs a command with that system's /usr.
use_system() {
  system=$(unpack_debian_13 "$@") || exit
  inside=(bwrap --die-with-parent --dev-bind / / --bind "$system/usr" /usr)
  [[ $action != time_creation ]] || { find_compilers && inside+=("${with_their_linker[@]}"); }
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

# Sets `mesa`, `mesa_libraries` and `with_their_linker`: that Mesa needs its own C library, and so
# its own dynamic linker.
find_compilers() {
  local linker=/usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2
  mesa=$("$root/tests/bench/install-compilers") || exit
  mesa_libraries=$mesa${linker%/*} with_their_linker=(--bind "$mesa$linker" "$linker")
}

# DRIVER KERNEL_DRIVER VARIABLE=VALUE...: sets `apt`, `manifest`, and `on_driver`, which runs a command
# on that compiler. Nothing executes there. A conda program's own libdrm would go past the stand-in
# for the kernel driver.
use_gpu_compiler() {
  find_compilers
  local preloaded=("lib$2_noop_drm_shim.so" "$mesa_libraries"/libdrm{.so.2,_amdgpu.so.1}
    "$build/tests/apps/libprocessor-clock.so")
  [[ $2 != amdgpu ]] || preloaded=("$build/tests/apps/libsubmission-limit.so" "${preloaded[@]}")
  apt=(bubblewrap) manifest=$mesa/usr/share/vulkan/icd.d/$1_icd.json
  on_driver=(bwrap --die-with-parent --dev-bind / / "${with_their_linker[@]}"
    --setenv LD_LIBRARY_PATH "$mesa_libraries" env "LD_PRELOAD=${preloaded[*]}"
    MESA_VK_WSI_DEBUG=sw "${@:3}")
}
