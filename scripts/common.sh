# shellcheck shell=bash
# What the scripts share. Source it; it does not change the working folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(getconf _NPROCESSORS_ONLN)

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf '%s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

packages_in() {
  local list
  for list in "$@"; do
    sed -e 's/#.*//' -e 's/[[:space:]]//g' -e '/^$/d' "$root/scripts/packages/$list.txt"
  done | sort -u
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# install_packages LIST...: installs what is missing of scripts/packages/LIST.txt.
install_packages() {
  local package missing=()
  if ! have apt-get || ! have dpkg-query; then
    say "This system has no apt. If something is missing, install its equivalent of these Debian packages:"
    packages_in "$@" | xargs >&2
    return
  fi

  for package in $(packages_in "$@"); do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || have sudo || die "Ask an administrator to run: apt-get install ${missing[*]}"

  say "Installing ${missing[*]}"
  # One unreachable source fails the update, yet the packages may all come from the others.
  as_root apt-get -qq update >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 \
    install --no-install-recommends "${missing[@]}" >/dev/null || die "Could not install: ${missing[*]}"
}

# Debian keeps ImGui's SDL back ends among its documentation, which slim images strip. The package still has them.
fetch_imgui_backends() {
  local unpacked=$root/build/imgui-package backends=usr/share/doc/libimgui-dev/examples/backends
  if ! is_installed libimgui-dev || [[ -d /$backends && -n $(ls "/$backends") || -d $unpacked/$backends ]]; then
    return
  fi
  say "Unpacking Dear ImGui's back ends from its package"
  mkdir -p "$unpacked"
  (
    cd "$unpacked" || exit
    download() { apt-get -qq -o APT::Sandbox::User="$(id -un)" download libimgui-dev; }
    download 2>/dev/null || { as_root apt-get -qq update; download; } >&2
    dpkg-deb -x libimgui-dev_*.deb . && rm libimgui-dev_*.deb
  ) || die "Could not fetch the package libimgui-dev. Configure with -DImGui_ROOT=FOLDER to use a checkout instead."
}

# need_tool PROGRAM PACKAGE: for what Debian lacks. It takes the one on the PATH, or else conda-forge's.
need_tool() {
  local prefix=$root/build/tools/$1
  have "$1" && return
  if [[ ! -x $prefix/bin/$1 ]]; then
    have micromamba || die "Put $1 on the PATH, or micromamba, which would install $2 from conda-forge."
    install_packages conda
    say "Installing $2"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$2" >&2 ||
      die "micromamba could not install $2. Run it without --quiet for the cause, or put $1 on the PATH."
  fi
  PATH=$PATH:$prefix/bin
}

# prepare LIST...: gets all that is missing.
prepare() {
  install_packages "$@"
  if [[ " $* " == *" demo "* ]]; then fetch_imgui_backends; fi
  # Ubuntu links its ENet so that netcore cannot use it.
  if grep -Eqs '^ID(_LIKE)?=.*ubuntu' /etc/os-release; then "$root/scripts/fetch-sources" enet; fi
}

# configure PRESET [CMAKE FLAG...]: CI=true makes warnings errors.
configure() {
  local preset=$1 launcher='' linker='' strict=OFF
  shift
  if have ccache; then launcher=ccache; fi
  if have ld.lld; then linker=-fuse-ld=lld; fi
  if [[ ${CI:-} == true ]]; then strict=ON; fi
  cmake -S "$root" --preset "$preset" --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" \
    -DCMAKE_EXE_LINKER_FLAGS="${LDFLAGS:-} $linker" -DNETCORE_WARNINGS_AS_ERRORS="$strict" "$@" >/dev/null
}

# compile FOLDER [TARGET...]
compile() {
  local folder=$1
  shift
  # Without these settings ccache gives up on every file that uses a precompiled header.
  CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime \
    cmake --build "$root/$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}" --target "${@:-all}" >&2
}

# run_tests PRESET [CTEST FLAG...]: the real-time tests mostly sleep, so more run at once than there are cores.
run_tests() {
  local preset=$1
  shift
  (cd "$root" && ctest --preset "$preset" --parallel "${CTEST_PARALLEL_LEVEL:-$((cores * 2))}" "$@")
}
