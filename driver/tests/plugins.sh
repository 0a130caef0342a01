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
plugin newer.so -DVERSION=99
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
refused 'plugin version 99' hlslc -load-plugin newer.so -list-targets
refused "'spirv' is already built in" hlslc -load-plugin clash.so -list-targets
refused "'echo' is already provided by" hlslc -load-plugin echo.so -load-plugin folder/copy.so -list-targets
# Nothing is loaded from the working directory unasked.
refused "unknown target 'echo'" env HLSLC_PLUGIN_PATH=: hlslc -target echo -T cs_6_0 a.hlsl
