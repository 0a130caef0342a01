#!/bin/bash
# A batch expands permutations, runs only the jobs that are out of date, and gives a shared warning once.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

mkdir first second
echo 'float narrowed() { float2 pair = 1; return pair; }' > second/shared.hlsli
echo '#define DENSITY 3' > fog.hlsli
cat > lit.hlsl <<'END'
#include "shared.hlsli"
#ifdef FOG
#include "fog.hlsli"
#else
#define DENSITY 1
#endif
float main() : SV_Target { return narrowed() + QUALITY * DENSITY; }
END
echo 'static const int list[] = LIST; float main() : SV_Target { return list[1]; }' > list.hlsl
cat > jobs.txt <<'END'
lit.hlsl -D QUALITY={1,2} -DFOG={,1} -Fo out/lit.dxil -Fc out/lit.txt
lit.hlsl -D QUALITY={3,4} -spirv -Fo out/q{QUALITY}/lit.spv
list.hlsl -D "LIST={ 1,2 }" -Fo out/list.dxil
END
common=(-T ps_6_0 -I first -I second)

# runs COUNT [FLAG...]: that many jobs are compiled. A failing job makes the batch print its counts.
runs() {
  hlslc -batch jobs.txt "${common[@]}" "${@:2}" 2> messages && fail 'the failing job passed'
  local skipped
  skipped=$(sed -n 's/.*; \([0-9]*\) were up to date/\1/p' messages)
  [ $((7 - ${skipped:-0})) = "$1" ] || fail "expected $1 jobs to run: $(cat messages)"
  [ "$(grep -c 'warning:' messages)" = 1 ] || fail "expected one warning: $(cat messages)"
}
# The outputs are those of separate runs.
same() { hlslc "${common[@]}" -w "${@:2}" -Fo - | cmp - "$1"; }
are_current() {
  for quality in 1 2; do
    same out/lit.QUALITY_$quality.dxil lit.hlsl -D QUALITY=$quality
    same out/lit.QUALITY_$quality.FOG_1.dxil lit.hlsl -D QUALITY=$quality -D FOG=1
    [ -s out/lit.QUALITY_$quality.FOG_1.txt ]
    same out/q$((quality + 2))/lit.spv lit.hlsl -D QUALITY=$((quality + 2)) -spirv
  done
  same out/list.dxil list.hlsl -D 'LIST={1,2}'
}
times() { find out -type f -printf '%T@ %i %p\n' | sort; }

echo 'absent.hlsl -Fo out/absent' >> jobs.txt
runs 7
are_current
before=$(times)
runs 0
touch lit.hlsl
runs 0
runs 7 -rebuild
echo '// A comment changes no output.' >> lit.hlsl
runs 6
[ "$(times)" = "$before" ]

# An edit that keeps the file's size and time is seen.
cp -p fog.hlsli old
echo '#define DENSITY 5' > fog.hlsli
touch -r old fog.hlsli
runs 2
are_current
# So is a new file that hides another.
echo 'float narrowed() { float2 pair = 2; return pair; }' > first/shared.hlsli
runs 6
are_current
rm out/lit.QUALITY_1.txt
echo damaged > out/list.dxil
runs 2
are_current
runs 7 -Od
truncate --size -5 jobs.txt.state
runs 7
are_current
runs 7 -batch-state elsewhere/state
runs 0 -batch-state elsewhere/state
runs 7 -batch-state fog.hlsli
grep -q "would replace 'fog.hlsli'" messages
grep -q DENSITY fog.hlsli

echo 'lit.hlsl -D QUALITY={1,x} -Fo out/bad.dxil' > jobs.txt
refused "'x'" hlslc -batch jobs.txt "${common[@]}"
grep -q '^failed: jobs.txt:1 with QUALITY=x' messages
echo 'lit.hlsl -D QUALITY={1,1}' > jobs.txt
refused "jobs.txt:1: 'QUALITY' has the value '1' twice" hlslc -batch jobs.txt
echo lit.hlsl -D{A,B,C,D,E,F}='{0,1,2,3,4,5,6,7,8,9}' > jobs.txt
refused 'limit of 100000 permutations' hlslc -batch jobs.txt

# A job keeps all its own warnings, and a log stays one log, whether the job runs or is skipped.
echo 'static float NAME = float2(1, 2);' > twice.hlsli
printf '#define NAME %s\n#include "twice.hlsli"\n#undef NAME\n' a b > twice.hlsl
echo 'float main() : SV_Target { return a + b; }' >> twice.hlsl
for format in clang sarif; do
  echo "-T ps_6_0 twice.hlsl -Fo twice.dxil -fdiagnostics-format=$format" > jobs.txt
  hlslc @jobs.txt 2> alone
  [ "$(grep -c 'warning[:"]' alone)" -ge 2 ]
  for _ in runs skips; do
    hlslc -batch jobs.txt 2>&1 | tail -n +2 | cmp - alone
  done
done
