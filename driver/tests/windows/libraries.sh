#!/bin/bash
# The zip needs no other file, its libraries serve a client, and plugins load.
# shellcheck source=driver/tests/windows/common.sh
. "$(dirname "$0")/common.sh"

for file in hlslc.exe hlslc.dll dxcompiler.dll dxil.dll; do
  x86_64-w64-mingw32-objdump -p "$bin/$file" | sed -n 's/.*DLL Name: //p'
done > imports
grep -qi kernel32 imports
grep -viE '^(advapi32|kernel32|msvcrt|ntdll|ole32|oleaut32|shell32|ucrtbase|ws2_32)\.dll$' imports && fail 'Windows lacks these'
for notice in LLVM SPIRV-Tools zlib MinGW-w64 GCC-runtime; do
  [ -s "unzipped/share/doc/hlslc/notices/$notice.txt" ]
done

cp "$built/tests/client.exe" "$bin"
wine "$bin/client.exe"

mkdir плагины empty
cp "$built/tests/echo.dll" плагины
HLSLC_PLUGIN_PATH="empty;Z:$PWD\\плагины;;Z:$built/tests/c-target.dll" hlslc.exe -list-targets > list
grep -q -- '-echo-complain=TEXT' list
grep -q -- '-c-function=NAME' list
hlslc.exe -load-plugin 'плагины\echo.dll' -target echo -T cs_6_0 good.hlsl -Fo out
grep -q '^hlslc-ir' out
refused "cannot load plugin 'good.hlsl'" hlslc.exe -load-plugin good.hlsl -list-targets
refused "cannot load plugin 'absent.dll'" hlslc.exe -load-plugin absent.dll -list-targets
refused 'not an hlslc plugin' hlslc.exe -load-plugin unzipped/bin/hlslc.dll -list-targets

refused "unknown target 'c'" hlslc.exe -target c -T cs_6_0 good.hlsl
mkdir -p unzipped/lib/hlslc/plugins
cp "$built/tests/c-target.dll" unzipped/lib/hlslc/plugins
sed 's/(4, 1, 1)/(1, 1, 1)/; s/uint id : SV_DispatchThreadID//; s/\[id\]/[0]/' good.hlsl > one.hlsl
hlslc.exe -target c -c-function=doubled -T cs_6_0 one.hlsl > one.c
grep -q 'doubled(' one.c
