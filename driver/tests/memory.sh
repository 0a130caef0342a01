#!/bin/bash
# A small shader compiles in little memory, and running out of it is an error like any other.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

# within KILOBYTES COMMAND...
within() (
  ulimit -v "$1"
  exec "${@:2}"
)

for target in dxil spirv; do
  hlslc -target $target -T cs_6_0 good.hlsl -Fo expected
  within 200000 hlslc -target $target -T cs_6_0 good.hlsl -Fo out
  cmp out expected
  seq -f "-target $target -T cs_6_0 good.hlsl -Fo job%g" 16 > jobs.txt
  within 200000 hlslc -batch jobs.txt -j 16
  for job in job[0-9]*; do
    cmp "$job" expected
  done
done

# Its calls double forty times.
{
  echo 'RWBuffer<float> data; void f0(inout float x) { x = x * x + 1; }'
  for level in {1..40}; do
    echo "void f$level(inout float x) { f$((level - 1))(x); f$((level - 1))(x); }"
  done
  echo '[numthreads(1, 1, 1)] void main() { float x = data[0]; f40(x); data[0] = x; }'
} > huge.hlsl
echo precious > kept
refused 'out of memory' within 200000 hlslc -T cs_6_0 huge.hlsl -Fo kept -Fc new
printf '%s\n' 'good.hlsl -Fo first' 'huge.hlsl -Fo kept' > jobs.txt
refused 'out of memory' within 200000 hlslc -batch jobs.txt -T cs_6_0 -j 1
[ -s first ]

# Whichever allocation is the first to fail, from the stack's to the last one's.
rm out
limit=60000
until within $limit hlslc -spirv -T cs_6_0 good.hlsl -Fc listing -Fo out 2> messages; do
  [ "$?: $(cat messages)" = '1: hlslc: error: out of memory' ] || fail "under $limit: $(cat messages)"
  [ ! -e listing ]
  [ ! -e out ]
  limit=$((limit + 100))
done
[ $limit != 60000 ]
cmp out expected
[ "$(cat kept)" = precious ]
[ ! -e new ]
[ -z "$(find . -name '*.tmp')" ]

# The library gives its memory back, so its host can go on.
"${CC:-cc}" -I "$project/driver/library" "$project/driver/tests/starved_host.c" -L "$HLSLC_BUILD/lib" -lhlslc \
  "-Wl,-rpath,$HLSLC_BUILD/lib" -o host
within 200000 ./host good.hlsl huge.hlsl good.hlsl > host.log
diff host.log - <<'END'
good.hlsl: compiled
huge.hlsl: hlslc: error: out of memory
good.hlsl: compiled
END
[ "$(within 60000 ./host good.hlsl)" = 'good.hlsl: hlslc: error: out of memory' ]
