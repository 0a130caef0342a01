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

# So do the tools for containers, and the limits.
printf '#define RS "UAV(u0)"\n[numthreads(1, 1, 65)] void deep() {}\n' >> good.hlsl
for target in dxil dxil-plugin; do
  compiler=(hlslc -load-plugin builtin-plugins/builtin-plugins.so -target "$target")
  "${compiler[@]}" -T rootsig_1_1 -E RS good.hlsl -Fo "$target.rs"
  "${compiler[@]}" -T cs_6_0 good.hlsl -setrootsignature "$target.rs" -add-root-parameter 'CBV(b3)' -Qstrip_reflect \
    -Fre "$target.reflection" -Fo "$target.object"
  "${compiler[@]}" -dumpbin "$target.object" -Fc "$target.text"
  refused "the target '$target' allows at most 64" "${compiler[@]}" -T cs_6_0 -E deep good.hlsl
done
for kind in rs reflection object text; do
  cmp dxil.$kind dxil-plugin.$kind
done
