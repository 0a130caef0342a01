# shellcheck shell=bash
# Sourced by each test, which then runs in an empty folder with hlslc on PATH.
set -euo pipefail

# shellcheck disable=SC2034
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PATH=${HLSLC_BUILD:?name the build folder}/bin:$PATH
unset HLSLC_PLUGIN_PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at $0:$LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch"

fail() {
  echo "failed at $0:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# refused PATTERN COMMAND...: the command exits with 1, and gives one error, which matches.
refused() {
  local pattern=$1 status=0
  shift
  "$@" 2> messages || status=$?
  [ "$status" = 1 ] || fail "status $status from: $*"
  if [ "$(grep -c 'error:' messages)" != 1 ] || ! grep -q -e "$pattern" messages; then
    fail "expected one error with '$pattern', not: $(cat messages)"
  fi
}

# quietly COMMAND...: shows the output only if the command fails.
quietly() {
  "$@" > output.log 2>&1 || fail "$*"$'\n'"$(cat output.log)"
}

cat > good.hlsl <<'END'
RWStructuredBuffer<float> values;
[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) { values[id] *= 2; }
END
