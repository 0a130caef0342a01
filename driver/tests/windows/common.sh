# shellcheck shell=bash
# Sourced by each test, which then also has `hlslc.exe`, from a copy of the zip in the folder `unzipped`.
# shellcheck source=driver/tests/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

built=${HLSLC_WINDOWS_BUILD:?name the build folder for Windows}
unzip -q "$built"/hlslc-*.zip
mv hlslc-*-windows-x64 unzipped
bin=$PWD/unzipped/bin

hlslc.exe() {
  wine "$bin/hlslc.exe" "$@"
}

hlslc -T cs_6_0 good.hlsl -Fo good.dxil
