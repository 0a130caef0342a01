#!/bin/bash
# The installed tree works after a move, and the examples build and run against it alone.
# shellcheck disable=SC2016
# shellcheck source=driver/tests/installed.sh
. "$(dirname "$0")/installed.sh"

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

# The tutorial's target reads the right bytes.
example c-target
hlslc-conformance --compiler hlslc --target c --runner examples/c-target/run --random 5 -- \
  -load-plugin c-target/c-target.so
