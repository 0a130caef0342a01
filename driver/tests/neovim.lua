-- Edits a small project in Neovim, and checks what its own client makes of the server. scripts/large/neovim runs it.
-- luacheck: read globals vim, no max line length

vim.fn.mkdir('include')
vim.fn.writefile({
  '#ifdef SHADOWS',
  'static const Real bias = 0.5;',
  '#else',
  '#error only seen alone',
  '#endif',
  'struct Light { float range; float3 color; };',
  'Real fade(Light light, Real distance) { return light.range / distance + bias; }',
}, 'include/light.hlsli')
vim.fn.writefile({
  'typedef float Real;',
  '#include <light.hlsli>',
  'StructuredBuffer<Light> Lights : register(t3);',
  'float4 shade(float depth : DEPTH) : SV_Target {',
  '  /* é😀 */ return Lights[0].color.x * fade(Lights[1], depth);',
  '}',
}, 'lit.hlsl')
vim.fn.writefile({ '-T ps_6_0 -E shade -I include -D SHADOWS lit.hlsl -Fo lit.dxil' }, 'shaders.batch')

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), what .. ' never came; the diagnostics are ' .. vim.inspect(vim.diagnostic.get()))
end

local function expect(text, part)
  assert(text:find(part, 1, true), ('expected "%s" in: %s'):format(part, text))
end

local function line(number)
  return vim.fn.getline(number)
end

local function edit(file)
  vim.cmd.edit(file)
  await('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function moveTo(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') ~= 0, pattern)
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params['context'] = { includeDeclaration = true }
  local response = assert(client:request_sync('textDocument/' .. method, params, 30000, 0))
  return assert(response.result, vim.inspect(response))
end

local function awaitColor(row, column, color)
  await('the colour ' .. color, function()
    local token = (vim.lsp.semantic_tokens.get_at_pos(0, row, column) or {})[1]
    return token ~= nil and token.type == color
  end)
end

edit('lit.hlsl')

-- A slip is underlined at the right bytes, and its fix mends it.
vim.cmd([[5s/depth/depht/]])
await('the error', function() return #vim.diagnostic.get(0) == 1 end)
local slip = vim.diagnostic.get(0)[1]
assert(line(slip.lnum + 1):sub(slip.col + 1, slip.end_col) == 'depht', vim.inspect(slip))
moveTo('depht')
vim.lsp.buf.code_action({ apply = true })
await('the fix', function() return line(5):find('depth);', 1, true) ~= nil and #vim.diagnostic.get(0) == 0 end)

-- Only the whole compile finds this one.
vim.cmd([[4s/SV_Target/SV_Target9/]])
await('the error of the interface', function() return #vim.diagnostic.get(0) == 1 end)
vim.cmd([[4s/SV_Target9/SV_Target/]])
await('its end', function() return #vim.diagnostic.get(0) == 0 end)

moveTo('color')
local labels = vim.tbl_map(function(item) return item.label end, ask('completion').items)
assert(vim.deep_equal(labels, { 'color', 'range' }), vim.inspect(labels))
expect(ask('hover').contents.value, 'offset 4, size 12 in structured buffer Lights')
moveTo('Lights')
expect(ask('hover').contents.value, 'register t3, space 0')
moveTo('depth)')
local help = ask('signatureHelp')
expect(help.signatures[1].label, 'fade(Light light, float distance)')
assert(help.activeParameter == 1)
assert(#ask('documentSymbol') == 3)
awaitColor(4, line(5):find('fade') - 1, 'function')

-- The header is checked as lit.hlsl sees it.
moveTo('fade')
assert(#ask('references') == 2)
vim.lsp.buf.definition()
await('the jump', function() return vim.fn.expand('%:t') == 'light.hlsli' and vim.fn.expand('<cword>') == 'fade' end)
awaitColor(3, 2, 'comment')
assert(#vim.diagnostic.get(0) == 0, vim.inspect(vim.diagnostic.get(0)))

-- Neither buffer is saved.
local shader = vim.fn.bufnr('lit.hlsl')
vim.lsp.buf.rename('falloff')
await('the rename', function() return vim.fn.getbufoneline(shader, 5):find('* falloff(Lights', 1, true) ~= nil end)
expect(line(7), 'Real falloff(Light')
vim.cmd([[7s/falloff/gone/]])
await('the error in the includer', function() return #vim.diagnostic.get(shader) == 1 end)
expect(vim.diagnostic.get(shader)[1].message, 'falloff')

print('Neovim: passed\n')
