# Sourced by the scripts and by .ci/run: installs what is missing, and builds.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
jobs=$(getconf _NPROCESSORS_ONLN)

# Debian's names. The current toolchain takes the place of the distribution's packages only.
build_packages=(
  cmake g++ gcc libcjson-dev libcmocka-dev libpng-dev libxxhash-dev ninja-build pkg-config python3
)
distribution_packages=(
  glslang-dev glslang-tools libvulkan-dev mesa-vulkan-drivers spirv-headers spirv-tools
  vulkan-tools vulkan-validationlayers
)
# Without one of these, the tests that use it say that they were skipped.
test_packages=(
  bubblewrap
  chromium
  dpkg-dev
  file
  gcc-multilib
  jq
  libxcb1-dev
  locales
  man-db
  xauth
  xvfb
)

say() {
  printf '== %s\n' "$*" >&2
}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

is_installed() {
  [[ $(dpkg-query -W -f ' ${db:Status-Status}' "$1" 2>/dev/null) == *' installed'* ]]
}

# A package that this distribution or architecture lacks is left out, and named.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "There is no apt-get here. Make sure of the equivalents of: $*"
    return
  fi
  local package missing=() available=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing ${missing[*]}"
  "${apt[@]}" update || say "Some package lists could not be updated"
  for package in "${missing[@]}"; do
    if [[ $(LC_ALL=C apt-cache policy "$package") == *'Candidate: '[0-9]* ]]; then
      available+=("$package")
    else
      say "$package is not available"
    fi
  done
  "${apt[@]}" install -y --no-install-recommends "${available[@]}" >/dev/null
}

# unpack_debian RELEASE ARCHITECTURE NAME PACKAGE...: unpacks these and all that they need, once, in
# a folder of the cache, and prints that. The architecture `source` takes one package's source.
# Needs apt and a Debian mirror among its sources, but no privileges.
unpack_debian() (
  release=$1 architecture=$2 folder=${XDG_CACHE_HOME:-$HOME/.cache}/hone/$3
  shift 3
  printf '%s\n' "$folder"
  mkdir -p "${folder%/*}"
  exec >&2 9>"$folder.lock"
  flock 9
  [[ ! -d $folder ]] || exit 0

  # shellcheck disable=SC2016 # apt fills this in
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || die "apt lists no Debian mirror; is this Debian, and has 'apt-get update' run?"
  say "Unpacking $* of Debian $release for $architecture in $folder"

  work=$(mktemp -d "$folder.XXXXXX") || exit
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work"/{lists,archives}/partial
  touch "$work/status"
  kind=deb
  [[ $architecture != source ]] || kind=deb-src architecture=$(dpkg --print-architecture)
  echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" \
    >"$work/sources.list"
  apt=(apt-get -qq -o "Dir::State=$work" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work"
    -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=-
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update --error-on=any || exit
  if [[ $kind == deb-src ]]; then
    cd "$work" && "${apt[@]}" source --download-only "$1" &&
      dpkg-source --no-check -q --extract ./*.dsc root || exit
  else
    "${apt[@]}" install --download-only --no-install-recommends "$@" || exit
    for package in "$work"/archives/*.deb; do
      dpkg-deb --extract "$package" "$work/root" || exit
    done
  fi
  mv "$work/root" "$folder"
)

unpack_debian_13() {
  unpack_debian trixie "$(dpkg --print-architecture)" "$@"
}

# An unpacked system's links to absolute paths would lead into this machine's.
confine_links() {
  local link
  find "$1" -lname '/*' | while read -r link; do
    ln -sfnr "$1$(readlink "$link")" "$link"
  done
}

find_conda() {
  type -P micromamba || type -P mamba || type -P conda
}

# Prints the folder of the conda environment that a file describes. Every clone shares it, and an
# edit of the file makes a new one.
conda_environment() {
  local conda checksum folder options=()
  conda=$(find_conda) || die "the current toolchain needs micromamba, mamba or conda on the PATH"
  checksum=$(cksum <"$1")
  folder=${XDG_CACHE_HOME:-$HOME/.cache}/hone/environment-${checksum%% *}
  mkdir -p "${folder%/*}"
  {
    flock 9
    if [[ ! -e $folder/.complete ]]; then
      say "Making the environment of ${1#"$root"/} in $folder"
      rm -rf "$folder"
      [[ $conda == *micromamba ]] && options=(--yes)
      CONDA_ALWAYS_YES=true "$conda" env create --quiet "${options[@]}" --prefix "$folder" \
        --file "$1" >&2 || die "could not make the environment of $1"
      touch "$folder/.complete"
    fi
  } 9>"$folder.lock"
  printf '%s\n' "$folder"
}

# use_toolchain [current|distribution]: sets $toolchain, and $prefix, where its files are.
use_toolchain() {
  toolchain=${1:-${HONE_TOOLCHAIN:-$(find_conda >/dev/null && echo current || echo distribution)}}
  case $toolchain in
    current)
      install_packages "${build_packages[@]}"
      prefix=$(conda_environment "$root/environment.yml") || exit
      ;;
    distribution)
      install_packages "${build_packages[@]}" "${distribution_packages[@]}"
      prefix=/usr
      ;;
    *) die "HONE_TOOLCHAIN must be current or distribution, not '$toolchain'" ;;
  esac
}

# configure FOLDER [CMAKE_OPTION]...
configure() {
  say "Building in $1"
  # CMake remembers where it found things, so another environment needs a new cache.
  grep -qsxF "CMAKE_PREFIX_PATH:PATH=$prefix" "$1/CMakeCache.txt" &&
    grep -qxF CMAKE_GENERATOR:INTERNAL=Ninja "$1/CMakeCache.txt" || rm -f "$1/CMakeCache.txt"
  cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING -DBUILD_TESTING=ON \
    "-DCMAKE_PREFIX_PATH:PATH=$prefix" "${@:2}"
}

# borrow_headers FOLDER: sets $header_options, for a cross build in that folder. The headers suit
# every system, but where they are installed this machine's C library may be too.
borrow_headers() {
  local name headers=$1/borrowed/include
  mkdir -p "$headers"
  ln -sfn "$prefix"/include/{spirv,vk_video,vulkan} /usr/include/{cjson,xxhash.h} "$headers"
  header_options=("-DHONE_VULKAN_REGISTRY=$prefix/share/vulkan/registry/vk.xml")
  for name in CJSON SPIRV VULKAN XXHASH; do
    header_options+=("-DHONE_${name}_INCLUDE_DIR=$headers")
  done
}
