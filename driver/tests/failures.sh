#!/bin/bash
# A run that fails says why, once, and leaves every file as it was.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

echo precious > kept
printf 'void main() {\n  int x = ;\n}\n' | sed '1s/^/[numthreads(1, 1, 1)] /' > syntax.hlsl
hlslc -T cs_6_0 good.hlsl -emit-ir -Fo good.hir
head -c "$(($(wc -c < good.hir) - 20))" good.hir > damaged.hir
hlslc -T cs_6_0 good.hlsl -Fo good.dxil
mkdir folder

refused "cannot read 'absent.hlsl'" hlslc -T cs_6_0 absent.hlsl -Fo kept
refused "'other'" hlslc -T cs_6_0 -E other good.hlsl -Fo kept
refused "invalid profile 'xs_6_0'" hlslc -T xs_6_0 good.hlsl -Fo kept
refused '^syntax.hlsl:2:11: error:' hlslc -T cs_6_0 syntax.hlsl -Fo kept
grep -qx '          ^' messages
refused '^damaged.hir:[0-9]*:[0-9]*: error:' hlslc damaged.hir -Fo kept
refused 'binary file' hlslc -T cs_6_0 good.dxil -Fo kept
refused "cannot write 'absent/out'" hlslc -T cs_6_0 good.hlsl -Fo absent/out
# One output that cannot be written holds back the others.
refused "cannot write 'folder'" hlslc -T cs_6_0 good.hlsl -Fc kept -Fo folder
refused "cannot write '/dev/full'" hlslc -T cs_6_0 good.hlsl -Fc kept -Fo /dev/full
refused 'both named' hlslc -T cs_6_0 good.hlsl -Fc kept -Fo kept
refused 'is the input' hlslc -T cs_6_0 good.hlsl -Fo ./good.hlsl
refused 'both named' hlslc -T cs_6_0 good.hlsl -Fc new -Fo "$PWD/new"
echo '#include "good.hlsl"' > outer.hlsl
echo '-T cs_6_0 outer.hlsl' > flags.rsp
refused 'is the input' hlslc @flags.rsp -Fh good.hlsl
refused 'is the input' hlslc @flags.rsp -Fo flags.rsp
refused 'is the input' hlslc -dumpbin good.dxil -Fc good.dxil
refused 'no input file' hlslc -T cs_6_0 -Fe kept

[ "$(cat kept)" = precious ]
[ -z "$(find . -name '*.tmp')" ]

# An output that is a link stays one, and standard input and output work.
ln -s kept link
hlslc -T cs_6_0 - -Fo link < good.hlsl
[ -L link ]
cmp kept good.dxil
hlslc -T cs_6_0 good.hlsl -Fo - | cmp - good.dxil
[ "$(hlslc -M -MT out - < outer.hlsl)" = $'out: \\\n  good.hlsl' ]

# A file behind an open stream is added to, and never replaced.
for name in /dev/stderr /dev/fd/2 /proc/self/fd/2 log; do
  echo before > log
  { hlslc -T cs_6_0 syntax.hlsl -Fe $name || echo after >&2; } 2>> log
  [ "$(grep -o '^before\|error:\|^after' log | xargs)" = 'before error: after' ]
done
{ printf before >&3; hlslc -T cs_6_0 good.hlsl -Fo /dev/fd/3; printf after >&3; } 3> log
cmp log <(printf before; cat good.dxil; printf after)

# A container can be edited in place.
hlslc good.dxil -Qstrip_reflect -Fo good.dxil
[ "$(wc -c < good.dxil)" -lt "$(wc -c < kept)" ]
