#!/bin/bash
# -batch gives the bytes of separate runs, goes on after a failure, and can be interrupted.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

cp -r "$project/runtime-tests/benchmark/shaders" 'my shaders'
names=(lights nbody sort)
for name in "${names[@]}"; do
  for target in dxil spirv; do
    hlslc -T cs_6_0 -target $target "my shaders/$name.hlsl" -Fo "$name.$target.alone"
    echo "-target $target \"my shaders/$name.hlsl\" -Fo $name.$target"
  done
done > jobs.txt
sed -i '2a absent.hlsl -Fo absent.out' jobs.txt

for threads in 1 4; do
  refused "cannot read 'absent.hlsl'" hlslc -batch jobs.txt -j $threads -T cs_6_0
  grep -q '^failed: jobs.txt:3: absent.hlsl' messages
  grep -q '6 of 7 jobs succeeded' messages
  for alone in *.alone; do
    cmp "$alone" "${alone%.alone}"
    rm "${alone%.alone}"
  done
done

hlslc -T cs_6_0 good.hlsl -Fo good.dxil
printf '# Old Mac line ends\rgood.hlsl -Fo twice\rgood.hlsl -Fo ./twice\r' > jobs.txt
hlslc -batch jobs.txt -T cs_6_0 2> messages
cmp twice good.dxil
grep -q "warning: the job at line 2 writes 'twice' too" messages
echo good.hlsl > jobs.txt
refused 'cannot write to standard output' hlslc -batch jobs.txt -T cs_6_0 > /dev/full

printf 'good.hlsl\nabsent.hlsl\n' > jobs.txt
hlslc -batch jobs.txt -fsyntax-only -fdiagnostics-format=sarif 2> messages && fail "a missing file passed"
grep -q "cannot read 'absent.hlsl'" messages
[ "$(grep -c '"runs"' messages)" = 1 ]
[ "$(tail -n 1 messages)" = '}' ]

mkdir many
seq -f '-T cs_6_0 good.hlsl -Fo many/%g' 100000 > jobs.txt
hlslc -batch jobs.txt -j 2 2> messages &
batch=$!
until [ -e many/10 ]; do
  kill -0 $batch
  sleep 0.01
done
kill -TERM $batch
wait $batch && fail 'an interrupted batch succeeded'
grep -q 'interrupted after' messages
find many -type f -print0 | xargs -0 -n 1 cmp good.dxil
[ -z "$(find many -name '*.tmp')" ]
