#!/bin/bash
# Every output is what it is on Linux.
# shellcheck source=driver/tests/windows/common.sh
. "$(dirname "$0")/common.sh"

mkdir -p linux/out
cp -r "$project/runtime-tests/benchmark/shaders" linux/shaders

# Folding calls the system's mathematics, also outside each function's domain.
{
  echo 'RWStructuredBuffer<float> o; [numthreads(1, 1, 1)] void main() { uint i = 0;'
  for x in 0.0f -0.0f 0.3f -0.7f 1.0f 2.5f -3.0f 3.14159274f 88.0f 1e10f -1e22f 3e38f 1e-30f; do
    for function in sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10 sqrt rsqrt round frac; do
      echo "o[i++] = $function($x);"
    done
    for function in pow atan2 fmod min max; do
      echo "o[i++] = $function($x, 1.7f); o[i++] = $function($x, 0.0f); o[i++] = $function(-2.0f, $x);"
    done
  done
  echo '}'
} > linux/shaders/folded.hlsl
{
  echo 'RWStructuredBuffer<uint> o; [numthreads(1, 1, 1)] void main() { o[0] ='
  printf -- '-(%.0s' {1..3000}
  echo 'o[1]'
  printf ')%.0s' {1..3000}
  echo '; }'
} > linux/shaders/deep.hlsl

for name in lights nbody sort folded deep; do
  for options in -O3 -Od '-spirv' '-spirv -Zi -fspv-target-env=vulkan1.3'; do
    out=out/$name${options// /}
    echo "shaders/$name.hlsl $options -Fo $out -Fc $out.txt -Fh $out.h -reflect-json $out.json -MD -MF $out.d"
  done
  echo "shaders/$name.hlsl -emit-ir -Fo out/$name.hir"
  echo "shaders/$name.hlsl -P -Fi out/$name.i"
done > linux/jobs.txt
cp -r linux windows

(cd linux && hlslc -T cs_6_0 -batch jobs.txt 2> messages) || fail "$(cat linux/messages)"
(cd windows && hlslc.exe -T cs_6_0 -batch jobs.txt 2> messages) || fail "$(cat windows/messages)"
[ -s windows/out/folded-O3 ]
# The state names the compiler and the times of the outputs.
diff -r --exclude jobs.txt.state linux windows

# A second batch mends the output that is gone, and touches no other.
rm windows/out/sort-O3
touch before
(cd windows && hlslc.exe -T cs_6_0 -batch jobs.txt 2> messages) || fail "$(cat windows/messages)"
diff -r --exclude jobs.txt.state linux windows
[ "$(find windows/out -type f -newer before)" = windows/out/sort-O3 ]

# The standard streams carry bytes, with no line ends changed and no end at Ctrl-Z.
hlslc.exe -T cs_6_0 good.hlsl -Fo - | cmp - good.dxil
hlslc.exe -T cs_6_0 - -Fo - < good.hlsl | cmp - good.dxil
hlslc -T cs_6_0 linux/shaders/lights.hlsl -Fo - | tee lights.dxil | hlslc.exe -dumpbin - > listing
grep -q $'\x1a' lights.dxil
hlslc -dumpbin - < lights.dxil | cmp - listing
