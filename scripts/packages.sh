# shellcheck shell=bash
# Sourced by the other scripts: the Debian and Ubuntu packages that they need, and how to get them.

# shellcheck disable=SC2034 # used by the scripts that source this
{
  product_packages=(
    build-essential cmake file ninja-build pkg-config
    libbenchmark-dev libdw-dev libglib2.0-dev libicu-dev libjansson-dev libxxhash-dev
    libarchive-dev libzstd-dev
    libjemalloc2 libmimalloc-dev
    gnuplot-nox fonts-dejavu-core
  )
  # Taken where the distribution has them; without one, a row or a test says that it is missing.
  optional_product_packages=(libtcmalloc-minimal4 libtcmalloc-minimal4t64)
  test_packages=(
    libcmocka-dev liblua5.4-dev libunwind-dev
    clang clang-format clang-tidy shellcheck git jq unzip zstd
  )
  optional_test_packages=(gcc-multilib g++-multilib gcc-mingw-w64-x86-64 g++-mingw-w64-x86-64 valgrind chromium)
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Prints those of the named packages that are neither installed nor provided by one that is.
missing_packages() {
  local present package
  # shellcheck disable=SC2016 # dpkg's own variables
  present=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package}, ${Provides}\n' |
    sed -n 's/^.i //p' | tr ',' '\n' | awk '{ print $1 }')
  for package; do
    grep -qxF -- "$package" <<<"$present" || echo "$package"
  done
}

# Prints those of the named packages that apt can install.
available_packages() {
  local package
  for package; do
    if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then echo "$package"; fi
  done
}

# Without apt, names each tool or library that cannot be found, and fails if there is one.
list_missing() {
  local name absent=()
  for name in cc c++ cmake ninja pkg-config gnuplot "$@"; do
    command -v "$name" >/dev/null || absent+=("$name")
  done
  for name in benchmark libarchive libdw glib-2.0 icu-uc jansson libxxhash libzstd; do
    pkg-config --exists "$name" 2>/dev/null || absent+=("$name (development files)")
  done
  ((${#absent[@]})) || return 0
  echo "Install these with your package manager, then run this again:" >&2
  printf '  %s\n' "${absent[@]}" >&2
  return 1
}

apt_install() {
  (($#)) || return 0
  echo "Installing: $*" >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

# install_packages REQUIRED... -- OPTIONAL...
install_packages() {
  local required=() needed extra
  while [[ $1 != -- ]]; do required+=("$1") && shift; done
  shift
  mapfile -t needed < <(missing_packages "${required[@]}")
  mapfile -t extra < <(missing_packages "$@")
  [[ -n ${needed[*]}$(available_packages "${extra[@]}") ]] || return 0
  echo "Some packages are missing; updating apt's lists." >&2
  as_root apt-get update -qq || true
  mapfile -t extra < <(available_packages "${extra[@]}")
  apt_install "${needed[@]}"
  apt_install "${extra[@]}" || echo "Going on without those; they are optional." >&2
}

need_product_packages() {
  if command -v apt-get >/dev/null; then
    install_packages "${product_packages[@]}" -- "${optional_product_packages[@]}"
  else
    list_missing
  fi
}

need_test_packages() {
  if command -v apt-get >/dev/null; then
    install_packages "${product_packages[@]}" "${test_packages[@]}" -- \
      "${optional_product_packages[@]}" "${optional_test_packages[@]}"
  else
    list_missing clang clang-format clang-tidy shellcheck git jq unzip zstd
  fi
}
