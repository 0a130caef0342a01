#!/bin/bash
# Loading plugins through the C boundary, and each way in which that is refused.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

plugin() {
  "${CC:-cc}" -shared -fPIC -I "$project" "$project/driver/tests/echo_plugin.c" -o "$@"
}
mkdir folder
plugin echo.so
cp echo.so folder/copy.so
plugin other.so -DVERSION=1
plugin clash.so '-DNAME="spirv"'
plugin library.so -Dhlslc_plugin_entry=other

printf '#if !ECHO\n#error the target defines ECHO\n#endif\n' | cat good.hlsl - > a.hlsl
hlslc -load-plugin echo.so -target echo -T cs_6_0 a.hlsl -Fo out -echo-note note
grep -q '^hlslc-ir' out
grep -q '"scalar"' out
[ "$(cat note)" = noted ]
HLSLC_PLUGIN_PATH=folder hlslc -list-targets > list
grep -q -- '-echo-complain=TEXT' list

refused '^a.hlsl:2:28: error: no good' hlslc -load-plugin echo.so -target echo -T cs_6_0 a.hlsl '-echo-complain=no good'
grep -q 'void main' messages
refused 'needs -target echo' hlslc -load-plugin echo.so -T cs_6_0 good.hlsl -echo-note note
refused "cannot load plugin 'good.hlsl'" hlslc -load-plugin good.hlsl -list-targets
refused 'not an hlslc plugin' hlslc -load-plugin library.so -list-targets
refused 'plugin version 1,.*build it again' hlslc -load-plugin other.so -list-targets
refused "'spirv' is already built in" hlslc -load-plugin clash.so -list-targets
refused "'echo' is already provided by" hlslc -load-plugin echo.so -load-plugin folder/copy.so -list-targets
# Nothing is loaded from the working directory unasked.
refused "unknown target 'echo'" env HLSLC_PLUGIN_PATH=: hlslc -target echo -T cs_6_0 a.hlsl

echo precious > kept
refused "the target 'echo' gave no output" hlslc -load-plugin echo.so -target echo -T cs_6_0 a.hlsl -echo-nothing -Fo kept
refused "the target 'echo' gave no output" hlslc -load-plugin echo.so -target echo -T cs_6_0 a.hlsl -echo-nothing
[ "$(cat kept)" = precious ]

# The boundary as an older and as a newer compiler would have it: with shorter structs, and with longer ones.
mkdir -p {shorter,longer}/backends/api
sed -E '/max_mesh_threads|max_mesh_outputs|max_geometry|container_magic|\(\*edit_container|pass_names|size_t pass_count|verify_passes|pass_finished/d
        s/uint32_t max_amplification_threads.*//' "$project/backends/api/plugin.h" > shorter/backends/api/plugin.h
awk '/struct .*[{]$/ { open = 1 } open && /^[}]/ { print "int64_t later;"; open = 0 } 1' \
  "$project/backends/api/plugin.h" > longer/backends/api/plugin.h
limits='-DCAPABILITIES=.stages = 1 << HLSLC_STAGE_COMPUTE, .scalars = ~(1 << HLSLC_SCALAR_F64), .max_vector_width = 3,
  .features = 1 << HLSLC_FEATURE_CHOOSES_BINDINGS, .max_compute_threads = 8, .max_compute_shared_bytes = 16,'
plugin same.so "${limits//$'\n'/}"
plugin shorter.so "${limits//$'\n'/}" -iquote shorter
plugin longer.so "${limits//$'\n'/}" -iquote longer '-DLATER=.later = -1'
cmp -s same.so shorter.so && fail 'the shorter structs are the same'

# limited PATTERN THREADS BODY
limited() {
  printf 'RWStructuredBuffer<float> a; groupshared float b[5];\n\n[numthreads(%s, 1, 1)] void main() { %s; }\n' "$2" "$3" > limited.hlsl
  refused "^limited.hlsl:$1" "${echo[@]}" -T cs_6_0 limited.hlsl
}
echo 'RWBuffer<float> first, second; [numthreads(1, 1, 1)] void main() { first[0] = second[1]; }' > two.hlsl
echo 'float main() : SV_Target { return 0; }' > pixel.hlsl
for build in same shorter longer; do
  echo=(hlslc -load-plugin "$build.so" -target echo)
  "${echo[@]}" -T cs_6_0 a.hlsl -Fo again -echo-note note
  cmp out again
  refused '^a.hlsl:2:28: error: no good' "${echo[@]}" -T cs_6_0 a.hlsl '-echo-complain=no good'

  refused "^pixel.hlsl:1:.*the target 'echo' has no pixel shaders" "${echo[@]}" -T ps_6_0 pixel.hlsl
  refused "the target 'echo' makes no libraries" "${echo[@]}" -T lib_6_3 pixel.hlsl
  limited "3:.*'echo' allows at most 8 threads in a thread group, not 9" 9 ''
  limited "3:.*'echo' has no type 'double'" 8 'a[0] = (double)a[1] * a[2] + a[3]'
  limited "3:.*'echo' allows at most 3 components in a vector" 8 'a[0] = length(float4(a[0], a[1], a[2], a[3]))'
  limited "1:.*'echo' allows at most 16 bytes of groupshared" 8 'b[a[0]] = 1; a[1] = b[a[2]]'

  # Reflection reports the binding that the target chose, and the given one for the rest.
  for output in '' '-Fo again'; do
    # shellcheck disable=SC2086
    "${echo[@]}" -T cs_6_0 two.hlsl -echo-bind=1 -reflect-json two.json $output
    [ "$(grep -E '"(slot|space)"' two.json | tr -dc '0-9\n' | xargs)" = '0 0 41 42' ]
  done
  refused 'a binding for resource 2, and the module has 2' "${echo[@]}" -T cs_6_0 two.hlsl -echo-bind=2 -reflect-json -
done
refused 'does not declare that it chooses' hlslc -load-plugin echo.so -target echo -T cs_6_0 two.hlsl -echo-bind=0

plugin passes.so '-DPASSES=.pass_names = (const char *const[]){"echo-one", "echo-two"}, .pass_count = 2,'
[ "$(hlslc -load-plugin passes.so -list-passes | tail -2 | xargs)" = 'echo-one echo-two' ]
hlslc -load-plugin passes.so -target echo -T cs_6_0 a.hlsl -emit-ir -Fo a.hir
[ "$(hlslc -load-plugin passes.so a.hir -passes=echo-two)" = echo-two ]

# A target that declares no limits has none of Direct3D's.
echo '[numthreads(1, 1, 2048)] void main() {}' | hlslc -load-plugin echo.so -target echo -T cs_6_0 - -Fo deep
