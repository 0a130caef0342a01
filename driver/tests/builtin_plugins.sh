#!/bin/bash
# The built-in targets have no privilege: built as a plugin from the installed SDK, they give the same bytes.
# shellcheck source=driver/tests/installed.sh
. "$(dirname "$0")/installed.sh"

example builtin-plugins -DHLSLC_SOURCE_DIR="$project"
shaders=$project/runtime-tests/benchmark/shaders
for shader in '-Tps_6_0 -Epixel forward.hlsl' '-Tvs_6_0 -Evertex forward.hlsl' '-Tcs_6_0 nbody.hlsl' '-Tcs_6_0 sort.hlsl'; do
  read -ra words <<< "$shader"
  for target in dxil spirv; do
    env -C "$shaders" hlslc "${words[@]}" -target $target -Fo "$PWD/built-in"
    env -C "$shaders" hlslc "${words[@]}" -load-plugin "$PWD/builtin-plugins/builtin-plugins.so" \
      -target $target-plugin -Fo "$PWD/loaded"
    cmp built-in loaded
  done
done
