#!/bin/bash
# Each permutation of a batch line gets outputs of its own.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

cat > lit.hlsl <<'END'
float low() : SV_Target { return 1; }
float high() : SV_Target { return 2; }
float main() : SV_Target { return Q; }
END
# writes LINE FILE...: the line makes just these files in `out`.
writes() {
  rm -rf out
  mkdir out
  echo "$1" > jobs.txt
  hlslc -batch jobs.txt -T ps_6_0
  diff <(find out -type f -printf '%P\n' | sort) <(printf '%s\n' "${@:2}" | sort) || fail "from: $1"
}
same() { hlslc -T ps_6_0 lit.hlsl "${@:2}" -Fo - | cmp - "out/$1"; }

writes 'lit.hlsl -D Q=0 -D M={low,high} -E {M} -Fo out/a.dxil' a.M_{low,high}.dxil
same a.M_high.dxil -D Q=0 -E high
writes 'lit.hlsl -D Q={1,2} -Fo out/{Q}/a.dxil /Fhout/a.h -MD' {1,2}/a.{dxil,d} a.Q_{1,2}.h
writes 'lit.hlsl -D Q={0.5,0.25} -Fh out/a -MD' a.Q_0.{5,25}{,.d}
grep -q '^out/a.Q_0.25:' out/a.Q_0.25.d
writes 'lit.hlsl -D R={3} -D Q={R} -Fo out/a.dxil' a.R_3.dxil
same a.R_3.dxil -D Q=3
writes 'lit.hlsl -D Q={1,2} -Zi -Qembed_debug -Fo out/{Q}.dxil' {1,2}.dxil
same 2.dxil -D Q=2 -Zi -Qembed_debug

echo '-D Q={1,2} -Fc out/{Q}.txt' > lists.rsp
writes 'lit.hlsl @lists.rsp -Fo out/a.dxil' a.Q_{1,2}.dxil {1,2}.txt
same a.Q_2.dxil -D Q=2

echo 'lit.hlsl -D Q={1,2} -P' | hlslc -batch -
grep -q 'return 1; }$' <(tail -n 1 lit.Q_1.i)
grep -q 'return 2; }$' <(tail -n 1 lit.Q_2.i)

echo 'lit.hlsl -D Q={1,11} -D R={1,11} -Fo fresh/{Q}{R}' > jobs.txt
refused "jobs.txt:1: the permutations Q=1 R=11 and Q=11 R=1 would both write 'fresh/111'" hlslc -batch jobs.txt
echo 'lit.hlsl -D Q={1,2} -Fo fresh/a.{Q} -MD' > jobs.txt
refused "would both write 'fresh/a.d'" hlslc -batch jobs.txt -T ps_6_0
[ ! -e fresh ]
