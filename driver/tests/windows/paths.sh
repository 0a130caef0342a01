#!/bin/bash
# Paths as Windows spells them, and outputs that are whole or as they were.
# shellcheck source=driver/tests/windows/common.sh
. "$(dirname "$0")/common.sh"

mkdir -p 'шейдеры 雲/inc' folder
cp good.hlsl 'шейдеры 雲/inc/é.hlsli'
printf '#include "inc\\é.hlsli"\r\n' > 'шейдеры 雲/😀.hlsl'
drive=Z:${PWD//\//\\}
# Wine finds a share where this link leads.
server=server$$
mkdir -p "$WINEPREFIX/dosdevices/unc/$server"
ln -sfn "$PWD" "$WINEPREFIX/dosdevices/unc/$server/share"

for root in . "$drive" "Z:$PWD" "\\\\$server\\share" "\\\\?\\$drive"; do
  hlslc.exe -T cs_6_0 "$root\\шейдеры 雲\\😀.hlsl" -Fo "$root\\шейдеры 雲\\ß.dxil"
  cmp 'шейдеры 雲/ß.dxil' good.dxil
  rm 'шейдеры 雲/ß.dxil'
  printf '#include <é.hlsli>\n' > angled.hlsl
  hlslc.exe /T cs_6_0 angled.hlsl /I "$root\\шейдеры 雲\\inc" -Fo - | cmp - good.dxil
done
for root in "$drive" "\\\\$server\\share"; do
  printf '#include "%s\\good.hlsl"\n' "$root" > folder/whole.hlsl
  hlslc.exe -T cs_6_0 'folder\whole.hlsl' -Fo - | cmp - good.dxil
done
rm -r "$WINEPREFIX/dosdevices/unc/$server"

long=$(printf 'a-long-name-for-a-folder/%.0s' {1..12})
mkdir -p "$long"
cp good.hlsl "$long"
hlslc.exe -T cs_6_0 "${long}good.hlsl" -Fo "${long}out"
cmp "${long}out" good.dxil

# One file under two spellings is included once, a folder is passed over, and built-in headers find each other.
mkdir -p once/folder/good.hlsl
echo '#pragma once' | cat - good.hlsl > once/once.hlsli
printf '#include "once.hlsli"\n#include "..\\ONCE\\Once.hlsli"\n' > once/twice.hlsl
hlslc.exe -T cs_6_0 once/twice.hlsl -Fo - | cmp - good.dxil
echo '#include "good.hlsl"' > once/folder/outer.hlsl
hlslc.exe -T cs_6_0 once/folder/outer.hlsl -I . -Fo - | cmp - good.dxil
echo '#include <vk/khr/cooperative_matrix.h>' > standard.hlsl
hlslc.exe -spirv -fspv-target-env=vulkan1.3 -T cs_6_2 -P -Fi - standard.hlsl | cmp - <(hlslc -spirv -fspv-target-env=vulkan1.3 -T cs_6_2 -P -Fi - standard.hlsl)
[ "$(hlslc.exe -M -MT out "Z:$PWD/good.hlsl")" = $'out: \\\n'"  Z:$PWD/good.hlsl" ]

echo precious > kept
refused "cannot read 'é\\\\absent.hlsl': no such file$" hlslc.exe -T cs_6_0 'é\absent.hlsl' -Fo kept
refused "cannot write 'folder'" hlslc.exe -T cs_6_0 good.hlsl -Fc kept -Fo folder
refused "cannot write 'absent" hlslc.exe -T cs_6_0 good.hlsl -Fc kept -Fo 'absent\out'
refused 'both named' hlslc.exe -T cs_6_0 good.hlsl -Fc new -Fo "$drive\\NEW"
refused 'is the input' hlslc.exe -T cs_6_0 good.hlsl -Fo '.\GOOD.hlsl'
[ "$(cat kept)" = precious ]
hlslc.exe -T cs_6_0 good.hlsl -Fo kept -Fc NUL
cmp kept good.dxil
hlslc.exe kept -Qstrip_reflect -Fo kept
hlslc good.dxil -Qstrip_reflect -Fo - | cmp - kept
[ -z "$(find . -name '*.tmp*' -o -name NUL)" ]
