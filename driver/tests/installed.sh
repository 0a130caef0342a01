# shellcheck shell=bash
# Sourced in place of common.sh: installs the project, moves the tree, and puts that on PATH.
# shellcheck source=driver/tests/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

quietly cmake --install "$HLSLC_BUILD" --prefix staged
mv staged moved
PATH=$PWD/moved/bin:$PATH
cp -r moved/share/doc/hlslc/examples .

# example NAME [CMAKE-FLAG...]
example() {
  quietly cmake -G Ninja -S "examples/$1" -B "$1" -DCMAKE_PREFIX_PATH="$PWD/moved" "${@:2}"
  quietly cmake --build "$1"
}
