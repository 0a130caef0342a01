#!/bin/bash
# The list by which an optimised build is linked has the functions of each target apart, and those of both between them.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

quietly "$project/scripts/order-functions" "$HLSLC_BUILD/bin/hlslc" order
line_of() { grep -n -m 1 "$1" order | cut -d : -f 1; }
dxil=$(line_of '^_ZN5hlslc4dxil')
both=$(line_of '^main$')
spirv=$(line_of '^_ZN5hlslc5spirv.*ModuleWriter')
((dxil < both && both < spirv)) || fail "the order is $dxil, $both, $spirv"
if grep -q '^_ZN8spvtools3val\|^_ZNSt6locale5_ImplC' order; then
  fail 'a plain compile runs the validator, or sets up a locale'
fi
