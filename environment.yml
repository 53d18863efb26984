name: hone
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - spirv-headers
  - spirv-tools
  - glslang
  - vulkan-validation-layers
  - vulkan-tools
  - mesa-lavapipe=26
  - ruff
  - mypy
