#!/bin/bash
# Ctrl-C stops a batch, and leaves only whole files. Wine turns SIGINT into it.
# shellcheck source=driver/tests/windows/common.sh
. "$(dirname "$0")/common.sh"

mkdir many
seq -f '-T cs_6_0 good.hlsl -Fo many/%g' 100000 > jobs.txt
wine "$bin/hlslc.exe" -batch jobs.txt -j 2 2> messages &
batch=$!
until [ -e many/10 ]; do
  kill -0 $batch
  sleep 0.01
done
kill -INT $batch
wait $batch && fail 'an interrupted batch succeeded'
grep -q 'interrupted after' messages
find many -type f -print0 | xargs -0 -n 1 cmp good.dxil
[ -z "$(find many -name '*.tmp')" ]
