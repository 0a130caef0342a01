#!/usr/bin/env bash
# A debug build has the bindings of a plain one, and its IR serves targets that take neither steps nor calls.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

cat > unused.hlsl <<'END'
StructuredBuffer<int> unused, used;
RWStructuredBuffer<int> results;
static int calls;
int twice(int x) { ++calls; return 2 * x; }
[numthreads(1, 1, 1)] void main() {
  int ignored = unused[0];
  for (int i = 0; i < ignored; ++i)
    ignored -= 1;
  results[0] = twice(used[0]) + calls;
}
END
hlslc -T cs_6_0 unused.hlsl -Od -Fo plain.dxil -reflect-json plain.json
hlslc -T cs_6_0 unused.hlsl -Od -Zi -Qembed_debug -Fo debug.dxil -reflect-json debug.json
cmp plain.json debug.json

hlslc -T cs_6_0 unused.hlsl -spirv -layout=dx -Od -Zi -emit-ir -Fo kept.hir
grep -q 'call @twice' kept.hir
grep -q debug_step kept.hir
hlslc kept.hir -emit-ir -Fo again.hir
cmp kept.hir again.hir
for target in dxil cpu llvm; do
  quietly hlslc kept.hir -target $target -Zi -verify-ir -Fc $target.txt
  ! grep -q 'call.*@twice' $target.txt || fail "$target was given a call"
  grep -q 'name: "twice"' $target.txt
done

# A library without debug information links with one that has it.
echo 'export int twice(int x) { return 2 * x; }' > plain.hlsl
echo 'int twice(int x); export int quadruple(int x) { return twice(twice(x)); }' > described.hlsl
hlslc -T lib_6_6 plain.hlsl -Fo plain.dxil
hlslc -T lib_6_6 described.hlsl -Zi -Qembed_debug -Fo described.dxil
hlslc -link plain.dxil described.dxil -T lib_6_6 -Zi -Qembed_debug -verify-ir -Fc linked.txt
grep -q 'name: "twice"' linked.txt

# A constant is shown in the entry point, and a long table where it lies.
cat > constants.hlsl <<'END'
static const float2 Scale = {2, 3};
static const int Table[300] = (int[300])1;
RWStructuredBuffer<float> results;
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) { results[0] = Scale.y * Table[id]; }
END
for level in -Od -O3; do
  hlslc -T cs_6_0 constants.hlsl -spirv $level -fspv-debug=vulkan -validate -Fc constants.txt
  grep -q 'OpString "Scale"' constants.txt
  grep -q 'DebugGlobalVariable .* %Table ' constants.txt
done
