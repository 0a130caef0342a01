#!/bin/bash
# A job of a batch runs after those that write what it reads, wherever they stand in the file.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

echo 'float level(); [shader("pixel")] float main() : SV_Target { return level(); }' > main.hlsl
printf '#include "made/level.hlsli"\nexport float level() { return value; }\n' > library.hlsl
ln -s . here
cat > jobs.txt <<'END'
-link here/made/main.lib;./made/library.lib -T ps_6_6 -E main -Fo linked.dxil
-T lib_6_6 main.hlsl -Fo made/main.lib
-T lib_6_6 library.hlsl -Fo made/library.lib
-P level.in -Fi made/level.hlsli
END
for threads in 1 2 4; do
  echo "static const float value = $threads;" > level.in
  hlslc -batch jobs.txt -j $threads 2> messages
  [ ! -s messages ]
  hlslc -dumpbin linked.dxil | grep -q "storeOutput.*float $threads.0"
done

# The others are skipped if nothing has changed, and do not go on with an old file if its job fails.
echo 'absent.hlsl' >> jobs.txt
refused "cannot read 'absent.hlsl'" hlslc -batch jobs.txt -j 2
grep -q '4 were up to date' messages
echo 'broken' >> main.hlsl
hlslc -batch jobs.txt -j 2 2> messages && fail 'a broken library passed'
grep -q "cannot read 'here/made/main.lib': the job at line 2 writes it, and has failed" messages

printf '%s\n' '-P one -Fi two' '-P two -Fi one' > jobs.txt
for threads in 1 2; do
  hlslc -batch jobs.txt -j $threads 2> messages && fail 'a circle passed'
  grep -q 'needs an output of this job first' messages
done

# A container that is edited in place is read as the edit left it.
echo secret > private
cat > jobs.txt <<'END'
-dumpbin good.dxil -getprivate found
-T cs_6_0 good.hlsl -Fo good.dxil
-dumpbin good.dxil -setprivate private -Fo good.dxil
END
quietly hlslc -batch jobs.txt -j 2
grep -q secret found
