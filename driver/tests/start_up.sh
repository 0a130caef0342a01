#!/bin/bash
# What keeps a small compile short.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

# The library of mathematics is loaded only to fold a call.
LD_DEBUG=files hlslc -T cs_6_0 good.hlsl -Fo out 2> loaded
grep -q 'libc\.so' loaded || fail 'the loader tells nothing'
if grep -q 'libm\.so' loaded; then fail 'a plain compile loads libm'; fi
echo 'float main() : SV_Target { return atan2(1.0f, 1.0f); }' > folds.hlsl
hlslc -T ps_6_0 folds.hlsl -emit-ir | grep -q 'f32(0.785398'

# The list by which an optimised build is linked has the functions of each target apart, and those of both between them.
quietly "$project/scripts/order-functions" "$HLSLC_BUILD/bin/hlslc" order
line_of() { grep -n -m 1 "$1" order | cut -d : -f 1; }
dxil=$(line_of '^_ZN5hlslc4dxil')
both=$(line_of '^main$')
spirv=$(line_of '^_ZN5hlslc5spirv.*ModuleWriter')
((dxil < both && both < spirv)) || fail "the order is $dxil, $both, $spirv"
if grep -q '^_ZN8spvtools3val\|^_ZNSt6locale5_ImplC' order; then
  fail 'a plain compile runs the validator, or sets up a locale'
fi
