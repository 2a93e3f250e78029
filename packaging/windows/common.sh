# Shared by .ci/build-windows and .ci/test-windows, which run from the repository's root.

pins=$PWD/packaging/windows
build=$(realpath -m "${LTVIZ_BUILD:-dist/windows}")
cache=$build/cache
host=$cache/host/bin/python
version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' ltviz/__init__.py)
installer=$build/ltviz-$version-setup.exe
portable=$build/ltviz-$version-portable.zip
python_version=$(sed -n 's/^python=//p' "$pins/python.txt")
for_windows=(--platform win_amd64 --python-version "$python_version" --only-binary :all:)
mkdir -p "$cache"

step() { printf '[%4d s] %s\n' "$SECONDS" "$*"; }
fail() { echo "$*" >&2; exit 1; }
pip() { "$host" -m pip --quiet --disable-pip-version-check "$@"; }
conda_create() { micromamba create -qy --always-copy --override-channels -c conda-forge -p "$@"; }

debian_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local as_root
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends "$@"
}

# cached NAME [FILE...] has make_NAME fill $cache/NAME, unless that function and those files are as they were.
cached() {
    local name=$1 key
    shift
    key=$({ declare -f "make_$name"; cat /dev/null "$@"; } | sha256sum)
    [ -d "$cache/$name" ] && [ "$(cat "$cache/$name.key" 2>/dev/null)" = "$key" ] && return
    step "Making $name"
    rm -rf "${cache:?}/$name" "$cache/$name.key"
    "make_$name" "$cache/$name"
    echo "$key" >"$cache/$name.key"
}

command -v micromamba >/dev/null || fail "This needs micromamba on the PATH: see docs/windows.md."
