#!/bin/bash
# Installs the project, moves the tree, and builds and runs the examples against that tree alone.
# shellcheck disable=SC2016
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

quietly cmake --install "$HLSLC_BUILD" --prefix staged
mv staged moved
PATH=$PWD/moved/bin:$PATH
cp -r moved/share/doc/hlslc/examples .

# example NAME [CMAKE-FLAG...]
example() {
  quietly cmake -G Ninja -S "examples/$1" -B "$1" -DCMAKE_PREFIX_PATH="$PWD/moved" "${@:2}"
  quietly cmake --build "$1"
}

for target in dxil spirv llvm cpu; do
  hlslc -target $target -T cs_6_0 good.hlsl -Fo good.$target
  [ -s good.$target ]
done
grep -q 'load\\-plugin' moved/share/man/man1/hlslc.1
[ -e moved/lib/hlslc/dxc/libdxcompiler.so ]

example embed
embed/embed > embed.log
grep -q '"exposure"' embed.log

# Exactly the shaders whose include changed are compiled again, even under a path that needs escaping.
mv examples/shaders 'examples/my #1 $haders'
rebuilt() {
  touch "examples/my #1 \$haders/$1"
  cmake --build 'my #1 $haders' | sed -n 's/.*Compiling shader //p' | sort | xargs
}
example 'my #1 $haders'
[ "$(rebuilt unrelated)" = '' ]
[ "$(rebuilt include/tone_map.hlsli)" = 'exposure.dxil sprite.pixel.dxil sprite.pixel.spv' ]
[ "$(rebuilt exposure.hlsl)" = 'exposure.dxil' ]

# The built-in targets have no privilege: as plugins, they give the same bytes.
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
