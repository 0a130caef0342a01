#!/bin/bash
# The language server's pipes are binary, and it matches an editor's URIs to Windows' paths.
# shellcheck source=driver/tests/windows/common.sh
. "$(dirname "$0")/common.sh"

send() { for body; do printf 'Content-Length: %d\r\n\r\n%s' "${#body}" "$body"; done; }
mkdir Include
echo 'int saved();' > Include/Open.h
echo 'int closed();' > Include/closed.h
echo '-T lib_6_3 -I Include good.hlsl' > shaders.batch
# As VS Code spells a drive.
folder=file:///z%3A$PWD
open() { echo '{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"'"$folder/$1"'","text":"'"$2"'"}}}'; }

send '{"id":1,"method":"initialize","params":{"rootUri":"'"$folder"'"}}' "$(open Include/Open.h 'int unsaved();')" \
  "$(open good.hlsl '#include <open.h>\r\n#include <closed.h>\r\nint f() { return closed() + unsaved() + typo; }')" \
  '{"id":2,"method":"textDocument/definition","params":{"textDocument":{"uri":"'"$folder"'/good.hlsl"},
    "position":{"line":2,"character":18}}}' '{"id":3,"method":"shutdown"}' '{"method":"exit"}' > messages
hlslc.exe -lsp < messages > answers
grep -qiF "\"uri\":\"file:///Z:$PWD/Include/closed.h\"" answers || fail "no definition in: $(cat answers)"
[ "$(grep -o '"message":"[^"]*"' answers | sort -u)" = "\"message\":\"undeclared identifier 'typo'\"" ] || fail "$(cat answers)"
if grep -q $'\r\r' answers; then fail 'the output is not binary'; fi
