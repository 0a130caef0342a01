#!/bin/bash
# Files as Windows saves and names them give the bytes of the clean ones, from any folder.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

mkdir -p clean/Common saved/Common saved/Other
body='RWBuffer<float> values;\n[numthreads(1, 1, 1)] void main() { values[0] = GAIN; }'
printf '#define GAIN \\\n  3\n' > clean/Common/Gain.h
printf '#include "Common/Gain.h"\n%b\n' "$body" > clean/a.hlsl
hlslc -T cs_6_0 clean/a.hlsl -Fo expected

same() {
  hlslc -T cs_6_0 "$@" -Fo actual
  cmp expected actual
}

printf '\xef\xbb\xbf// caf\xe9\r\n#define GAIN \\\r\n  3' > saved/Common/Gain.h
printf '#include "common\\GAIN.H"\n%b' "$body" | sed 's/$/\r/' > saved/a.hlsl
same saved/a.hlsl
iconv -f UTF-8 -t UTF-16 saved/a.hlsl > saved/wide.hlsl
same saved/wide.hlsl

# An exact match wins, even in a later folder.
printf '#include "gain.h"\n%b' "$body" > saved/Other/a.hlsl
echo '#define GAIN 4' > saved/Other/GAIN.h
cp clean/Common/Gain.h clean/gain.h
same saved/Other/a.hlsl -I clean

echo '#define GAIN 5' > saved/Other/Gain.h
refused "'saved/Other/GAIN.h' and 'saved/Other/Gain.h'" hlslc -T cs_6_0 saved/Other/a.hlsl

# The depfile names the file as it is on the disk.
hlslc -M saved/a.hlsl | grep -q 'saved/Common/Gain.h'
