#!/bin/bash
# The installed tree works after a move, and the examples build and run against it alone.
# shellcheck disable=SC2016
# shellcheck source=driver/tests/installed.sh
. "$(dirname "$0")/installed.sh"

for target in dxil spirv wgsl glsl llvm cpu; do
  hlslc -target $target -T cs_6_0 good.hlsl -Fo good.$target
  [ -s good.$target ]
done
grep -q 'load\\-plugin' moved/share/man/man1/hlslc.1
[ -e moved/lib/hlslc/dxc/libdxcompiler.so ]
# A build that looks for DXC finds it, reads its version and its support for SPIR-V, and compiles.
printf 'find_program(DXC dxc REQUIRED)\nexecute_process(COMMAND ${DXC} ${ARGS} COMMAND_ERROR_IS_FATAL ANY)\n' > find.cmake
found_dxc() { PATH=$PWD/moved/lib/hlslc/dxc:$PATH cmake -DARGS="$1" -P find.cmake; }
[[ $(found_dxc --version) == 'libdxcompiler.so: 1.9 (hlslc '* ]]
[[ $(found_dxc -help) == *-spirv* ]]
found_dxc '-T;cs_6_0;good.hlsl;-Fo;found.dxil'
cmp found.dxil good.dxil

# Both packages carry the notices of what is linked in, with the licence that those refer to.
quietly cpack --config "$HLSLC_BUILD/CPackConfig.cmake" -B packages
mkdir from-tar
tar -xf packages/*.tar.gz -C from-tar --strip-components=1
dpkg-deb -x packages/*.deb from-deb
for notices in {from-tar,from-deb/usr}/share/doc/hlslc/notices; do
  grep -q 'LLVM Exceptions' "$notices/LLVM.txt"
  grep -q Apache "$notices/SPIRV-Tools.txt"
  grep -q Khronos "$notices/SPIRV-Headers.txt"
  grep -q Zverovich "$notices/fmt.txt"
  grep -q 'END OF TERMS AND CONDITIONS' "$notices/Apache-2.0.txt"
done

example embed
embed/embed > embed.log
grep -q '"exposure"' embed.log

# Exactly the shaders whose include changed are compiled again.
rebuilt() {
  touch "examples/shaders/$1"
  cmake --build shaders | sed -n 's/.*Compiling shader //p' | sort | xargs
}
example shaders
[ "$(rebuilt unrelated)" = '' ]
[ "$(rebuilt include/tone_map.hlsli)" = 'exposure.dxil sprite.pixel.TONE_MAP_1.dxil sprite.pixel.TONE_MAP_1.spv' ]
[ "$(rebuilt exposure.hlsl)" = 'exposure.dxil' ]

# Ninja reads a depfile whose paths need escaping.
mkdir 'my #1 $haders'
cp good.hlsl 'my #1 $haders'
echo '#include "my #1 $haders/good.hlsl"' > outer.hlsl
printf 'rule hlsl\n command = hlslc -T cs_6_0 $in -Fo $out -MD\n depfile = outer.d\nbuild outer.dxil: hlsl outer.hlsl\n' > build.ninja
quietly ninja
[[ $(ninja) == *'no work to do'* ]]
rm 'my #1 $haders/good.hlsl'
[[ $(ninja -n) == *outer.hlsl* ]]

# The tutorial's target reads the right bytes.
example c-target
hlslc-conformance --compiler hlslc --target c --runner examples/c-target/run --random 5 -- \
  -load-plugin c-target/c-target.so
