# shellcheck shell=bash disable=SC2034,SC2154
# The real programs, for `run`. Each function sets:
#   apt, conda  the packages that the program needs; conda's as PACKAGE:FILE_THAT_IT_INSTALLS
#   drivers     those that it works on
#   compilers   the GPUs' compilers that it starts on; all by default
#   command     what to run, in an empty folder
#   output      the file there that must not change; standard output if empty
#   endless     set if it shows one picture until it is stopped; that picture is the output
#   has_steps   set if it prints lines of {"step": NAME, "ms": TIME} on standard error
#   lasting     more arguments, with which it goes on until it is stopped
#   prepare     a command that sets `command` instead, once the packages are there

all_programs=(gtk ffmpeg9 ffmpeg5 libplacebo llama llamabench pygfx tensorflow deno training glmark2
  vkcube vkd3d d3d9 d3d11 retroarch ubershader identifiers)

program_gtk() {
  conda=(gtk4=4.22:bin/gtk4-rendernode-tool)
  drivers=(lavapipe-debian lavapipe-conda)
  command=(env GDK_DISABLE=gl "$prefix/bin/gtk4-rendernode-tool" render --renderer=vulkan
    "$here/gtk-scene.node" out.png)
  output=out.png
}

# FFMPEG FILTERS
ffmpeg_command() {
  command=("$1" -nostdin -loglevel error -init_hw_device vulkan=vk -filter_hw_device vk
    -f lavfi -i testsrc2=s=320x240:r=5:d=1
    -vf "format=yuv420p,hwupload,$2,hwdownload,format=yuv420p" -f md5 -)
}

program_ffmpeg9() {
  conda=(ffmpeg=9:bin/ffmpeg)
  drivers=(lavapipe-debian lavapipe-conda)
  ffmpeg_command "$prefix/bin/ffmpeg" gblur_vulkan,hflip_vulkan
}

# On SwiftShader it runs, but gives another checksum each time.
program_ffmpeg5() {
  apt=(ffmpeg)
  drivers=(lavapipe-debian)
  ffmpeg_command /usr/bin/ffmpeg gblur_vulkan,hflip_vulkan
}

program_libplacebo() {
  apt=(ffmpeg)
  drivers=(lavapipe-debian swiftshader)
  # On a compiler alone it waits for ever for its first frame.
  [[ $action != time_creation ]] || endless=true
  ffmpeg_command /usr/bin/ffmpeg libplacebo=w=480:h=360:upscaler=ewa_lanczos:deband=1:format=yuv420p
}

# llama-embedding prints from a thread that it does not wait for, and so loses its result on a busy
# machine. This tool writes the logits to a file.
program_llama() {
  conda=(llama.cpp=9222:bin/llama-debug)
  drivers=(lavapipe-debian lavapipe-conda)
  command=(env GGML_VK_VISIBLE_DEVICES=0 "$prefix/bin/llama-debug" -ngl 99 -t 1 --no-warmup
    -m "$build/tests/apps/model.gguf" -p "Hone never changes a pixel." --save-logits)
  output=data/llamacpp-model.bin
}

# It runs the model many times. Its only output is its speed, so it is for --once.
program_llamabench() {
  program_llama
  compilers=() output='' lasting=(-r 1000000)
  [[ $action == time_once ]] || drivers=()
  command=(env GGML_VK_VISIBLE_DEVICES=0 "$prefix/bin/llama-bench" -ngl 99 -t 1 -p 16 -n 0 -r 40
    -m "$build/tests/apps/model.gguf")
}

program_pygfx() {
  conda=(pygfx:'lib/python3*/site-packages/pygfx' wgpu-py:'lib/python3*/site-packages/wgpu')
  drivers=(lavapipe-debian lavapipe-conda swiftshader)
  command=(env WGPU_BACKEND_TYPE=Vulkan "$prefix/bin/python" "$here/pygfx_scene.py" out.rgba)
  output=out.rgba
}

# SCRIPT RUNTIME...
prepare_tensorflow() {
  local packages=$prefix-npm
  type -P npm >/dev/null || install_packages npm
  [[ -d $packages/node_modules/@tensorflow/tfjs-layers ]] ||
    npm install --silent --prefix "$packages" webgpu@0.6.2 @tensorflow/tfjs-{core,layers,backend-webgpu}@4.22.0
  command=("${@:2}" "$here/$1" "$packages")
}

# The npm package webgpu is Dawn.
program_tensorflow() {
  drivers=(lavapipe-conda)
  prepare=(prepare_tensorflow tensorflow.mjs node)
}

# The same program on wgpu.
program_deno() {
  conda=(deno=2.8:bin/deno)
  drivers=(lavapipe-conda)
  prepare=(prepare_tensorflow tensorflow.mjs env DENO_NO_UPDATE_CHECK=1 DENO_WEBGPU_BACKEND=vulkan
    "$prefix/bin/deno" run --no-remote --allow-{read,env,sys} --unstable-{webgpu,detect-cjs})
}

program_training() {
  drivers=(lavapipe-conda)
  prepare=(prepare_tensorflow training.mjs env LP_NUM_THREADS=1 node)
  has_steps=true lasting=(1000000)
}

# glmark2 compares its own pixels with known ones, and prints a verdict for each scene.
program_glmark2() {
  apt=(glmark2-x11 libgl1-mesa-dri)
  drivers=(lavapipe-debian swiftshader)
  compilers=()
  command=(env LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink
    glmark2 --validate --off-screen)
}

# Newer Mesa presents from a thread, so which frame is the last on the screen is a race there.
program_vkcube() {
  apt=(vulkan-tools)
  drivers=(lavapipe-debian swiftshader)
  command=(env "SCREEN=$work/Xvfb_screen0" ld.so --preload "$build/tests/apps/liblast-frame.so" /usr/bin/vkcube --c 20)
  output=out.bgrx
}

program_vkd3d() {
  apt=(vkd3d-demos)
  drivers=(lavapipe-debian lavapipe-conda)
  command=(vkd3d-triangle)
  endless=true
}

# VERSION
prepare_direct3d() {
  use_wine
  x86_64-w64-mingw32-gcc -O1 -Wall -Wextra -Werror -o "$work/$1.exe" \
    "$here"/direct3d/{"$1",scene}.c "-l$1" -ld3dcompiler
  command=(env DXVK_STATE_CACHE=0 "${wine[@]}" "$work/$1.exe" "$here/direct3d/material.hlsl" out.bgra)
}

program_d3d9() {
  apt=(bubblewrap gcc-mingw-w64-x86-64-win32)
  drivers=(lavapipe-conda)
  prepare=(prepare_direct3d d3d9)
  output=out.bgra
}

program_d3d11() {
  program_d3d9
  prepare=(prepare_direct3d d3d11)
}

prepare_retroarch() {
  use_system retroarch retroarch libvulkan1
  python3 "$here/make_preset.py" "$work/preset"
  cp "$here/retroarch.cfg" "$work" # it writes playlists beside this
  retroarch_command "${preset:-$work/preset/glow.slangp}" 3
}

# PRESET FRAMES [OPTION OF BUBBLEWRAP]...
retroarch_command() {
  command=(env HOME=. "${inside[@]}" "${@:3}" retroarch --config "$work/retroarch.cfg"
    --set-shader "$1" --max-frames "$2" --max-frames-ss --max-frames-ss-path out.png
    "$work/preset/picture.tga")
}

# Debian 12's RetroArch has no Vulkan.
program_retroarch() {
  apt=(bubblewrap)
  drivers=(lavapipe-conda)
  prepare=(prepare_retroarch) lasting=(--max-frames 1000000)
  output=out.png
}

# These two have no output, and are for --creation.
program_ubershader() {
  drivers=()
  command=("$build/tests/apps/ubershader")
}

program_identifiers() {
  program_ubershader
  command+=(--identifiers)
}
