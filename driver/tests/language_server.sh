#!/bin/bash
# hlslc -lsp on its pipes. The features have their tests in driver/lsp.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"
export LC_ALL=C

send() { for body; do printf 'Content-Length: %d\r\n\r\n%s' "${#body}" "$body"; done; }
answered() { grep -qF -e "$1" answers || fail "no '$1' in: $(cat answers)"; }
initialize='{"id":1,"method":"initialize","params":{}}'
open='{"method":"textDocument/didOpen","params":{"textDocument":
  {"uri":"file://'$PWD'/good.hlsl","version":7,"text":"/* é */ static int a = FROM_LINE + FROM_FLAG + typo;"}}}'
echo '-T lib_6_3 -D FROM_LINE=1 good.hlsl' > jobs.txt

send '{"id":0,"method":"shutdown"}' "$initialize" '{"id":' '[]' '{"id":"x","method":"nothing"}' '{"method":"nothing"}' \
  '{"id":3,"method":"textDocument/hover","params":{"textDocument":4}}' "$(printf '[%.0s' {1..100000})" "$open" \
  '{"id":2,"method":"shutdown"}' '{"method":"exit"}' | hlslc -lsp -batch jobs.txt -D FROM_FLAG=2 > answers
for code in -32002 -32700 -32600 -32601 -32602; do answered "\"code\":$code"; done
answered '"hoverProvider":true'
answered "undeclared identifier 'typo'"
answered '"start":{"character":47,"line":0}'
answered '"version":7'
answered '{"id":2,"jsonrpc":"2.0","result":null}'
if grep -q FROM_ answers; then fail "a definition was lost: $(cat answers)"; fi

# It ends with its input, and says by its status whether it was shut down.
for last in exit nothing; do
  status=0
  { send "$initialize" "{\"method\":\"$last\"}"; printf 'Content-Length: 99\r\n\r\n{'; } > messages
  hlslc -lsp < messages > answers || status=$?
  [ "$status" = 1 ] || fail "status $status with no shutdown"
done

refused 'takes no input file' hlslc -lsp good.hlsl
