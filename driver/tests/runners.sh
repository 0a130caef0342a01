#!/bin/bash
# hlslc-conformance speaks to both kinds of runner, and tells what is lacking from what is wrong.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

"${CC:-cc}" -shared -fPIC -I "$project" "$project/driver/tests/echo_plugin.c" -o echo.so
cat > cases.hlsl <<'END'
RWStructuredBuffer<uint> Out : register(u3, space1);
[numthreads(1, 1, 1)] void main() { Out[0] = 42; } //! expect u3:1 uint 42
//! case first
//! case second //! only echo
//! case many groups //! groups 2
END
cat > one-job <<'END'
#!/bin/sh
set -eu
grep -q '^hlslc-ir' "$1"
printf '*\0\0\0' > "${2#u3:1=}"
END
# It gives its arguments as the answers to its jobs, and dies when they run out.
cat > server <<'END'
#!/bin/sh
echo started >> starts
echo 'a line of noise'
echo '{"protocol": 1, "flags": ["-DGREETED"], "lacks": ["waves"]}'
while read -r job; do
  printf '%s\n' "$job" > job.json
  [ "$1" != --serve ] || { echo 'out of answers' >&2; exit 1; }
  echo "$1"
  [ -e repeat ] || shift
done
END
chmod +x one-job server

# suite STATUS SUMMARY OPTION...
suite() {
  local status=0
  hlslc-conformance --target echo "${@:3}" -load-plugin echo.so > log 2>&1 || status=$?
  if [ "$status" != "$1" ] || ! grep -q -e "$2" log; then fail "status $status, and: $(cat log)"; fi
}
cases=(--case-file cases.hlsl)
right='{"resources": [{"slot": "u3:1", "bytes": "KgAAAA=="}]}'

suite 0 '^2 passed, 0 failed, 1 skipped' "${cases[@]}" --runner ./one-job --junit results.xml --
grep -q '<skipped message="a runner for one job takes no more than one thread group"' results.xml

touch repeat
suite 0 '^3 passed, 0 failed$' "${cases[@]}" --runner ./server --runner-arg "$right" --
[ "$(wc -l < starts)" = 2 ] # For the greeting, and for all six jobs.
grep -q '"slots":\["u3:1"\]' job.json
grep -q '"groups":\[2,1,1\]' job.json
suite 1 'u3:1\[0\] is 43' "${cases[@]}" --runner ./server --runner-arg "${right/Kg/Kw}" --
suite 1 '^0 passed, 3 failed' "${cases[@]}" --runner ./server --runner-arg '{"error": "no"}' --
suite 1 '^0 passed, 0 failed, 3 skipped' "${cases[@]}" --runner ./server --runner-arg '{"lacks": "all"}' --
suite 1 "the slot 'u9'" "${cases[@]}" --runner ./server --runner-arg '{"resources": [{"slot": "u9"}]}' --

# Only an error in which the target says what it lacks is a reason to skip.
suite 1 '0 failed, 3 skipped' "${cases[@]}" --runner ./one-job -- "-echo-complain=the target 'echo' has no luck"
suite 1 '^0 passed, 3 failed' "${cases[@]}" --runner ./one-job -- '-echo-complain=no luck'

# The greeting shapes the random programs, and the installed cases are found.
suite 1 '0 failed, 4 skipped' --programs 4 --runner ./server --runner-arg '{"lacks": "all"}' --
if sed 's/.*"code":"\([^"]*\)".*/\1/' job.json | base64 -d | grep -q -e wave_ -e quad_; then fail 'it has waves'; fi
suite 1 '^SKIP echo.cases intrinsics/waves.hlsl' --cases --filter waves.hlsl --runner ./server --runner-arg '{"lacks": "all"}' --

# A runner that dies fails one case, and is started again.
rm repeat
suite 1 '^2 passed, 1 failed' "${cases[@]}" --runner ./server --runner-arg "$right" --runner-arg "$right" --
grep -q 'out of answers' log
suite 2 'cannot find the program' --runner ./missing --
