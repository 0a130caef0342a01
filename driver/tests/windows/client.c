/* Calls the libraries as any compiler's code does: through tables of functions, with Windows' own types. */
#define COBJMACROS
#include <windows.h>

#include <directx/d3d12shader.h>
#include <hlslc.h>

#include <stdio.h>
#include <string.h>
#include <xmmintrin.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define METHOD(object, slot, result, ...)                                                                    \
  ((result(STDMETHODCALLTYPE *)(void *, ##__VA_ARGS__))(*(void ***)(object))[slot])

static const GUID CompilerClass = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID UtilsClass = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static const GUID Compiler3Id = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID UtilsId = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static const GUID ResultId = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
static const GUID Version3Id = {0x5e13e843, 0x9d25, 0x473c, {0x9a, 0xd2, 0x03, 0xb2, 0xd0, 0xb4, 0x4b, 0x1e}};
static const GUID ReflectionId = {
    0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};

enum Slot {
  Compile = 3,
  GetResult = 4,
  GetPointer = 3,
  GetSize = 4,
  GetEncoding = 5,
  CreateBlob = 6,
  CreateReflection = 13,
  GetVersionString = 3
};

typedef struct {
  const void *data;
  SIZE_T size;
  UINT codePage;
} Buffer;

#define SHADER                                                                                               \
  "RWStructuredBuffer<float> o : register(u3); [numthreads(8, 1, 1)] void main() { float a = 1; o[0] = a / " \
  "3; }"

static void useDxcompiler(const char *name, hlslc_bytes expected) {
  HMODULE library = LoadLibraryA(name);
  CHECK(library);
  HRESULT(WINAPI * create)(REFCLSID, REFIID, void **) = (void *)GetProcAddress(library, "DxcCreateInstance");
  CHECK(create && GetProcAddress(library, "DxcCreateInstance2") && !GetProcAddress(library, "hlslc_compile"));
  void *compiler, *utils, *result, *object, *text, *version;
  CHECK(create(&CompilerClass, &Compiler3Id, &compiler) == S_OK);
  CHECK(create(&UtilsClass, &UtilsId, &utils) == S_OK);

  const Buffer source = {L"" SHADER, sizeof L"" SHADER, 1200};
  LPCWSTR arguments[] = {L"-T", L"cs_6_0"};
  CHECK(METHOD(compiler, Compile, HRESULT, const Buffer *, LPCWSTR *, UINT32, void *, REFIID,
               void **)(compiler, &source, arguments, 2, NULL, &ResultId, &result) == S_OK);
  CHECK(METHOD(result, GetResult, HRESULT, void **)(result, &object) == S_OK);
  const Buffer container = {METHOD(object, GetPointer, void *)(object),
                            METHOD(object, GetSize, SIZE_T)(object), 0};
  CHECK(container.size == expected.size && memcmp(container.data, expected.data, expected.size) == 0);

  ID3D12ShaderReflection *reflection;
  CHECK(METHOD(utils, CreateReflection, HRESULT, const Buffer *, REFIID,
               void **)(utils, &container, &ReflectionId, (void **)&reflection) == S_OK);
  D3D12_SHADER_INPUT_BIND_DESC binding;
  UINT width, height, depth;
  CHECK(reflection->lpVtbl->GetResourceBindingDescByName(reflection, "o", &binding) == S_OK &&
        binding.BindPoint == 3);
  CHECK(reflection->lpVtbl->GetThreadGroupSize(reflection, &width, &height, &depth) == 8);

  /* All four bytes of a BOOL are written. */
  BOOL known = -1;
  UINT32 codePage = 0;
  CHECK(METHOD(utils, CreateBlob, HRESULT, const void *, UINT32, UINT32, void **)(utils, "a", 1, CP_UTF8,
                                                                                  &text) == S_OK);
  CHECK(METHOD(text, GetEncoding, HRESULT, BOOL *, UINT32 *)(text, &known, &codePage) == S_OK);
  CHECK(known == TRUE && codePage == CP_UTF8);

  char *words;
  IMalloc *allocator;
  CHECK(IUnknown_QueryInterface((IUnknown *)compiler, &Version3Id, &version) == S_OK);
  CHECK(METHOD(version, GetVersionString, HRESULT, char **)(version, &words) == S_OK);
  CHECK(CoGetMalloc(1, &allocator) == S_OK && IMalloc_GetSize(allocator, words) > strlen(words));
  CoTaskMemFree(words);

  void *held[] = {version, text, reflection, object, result, utils, compiler};
  for (size_t i = 0; i < ARRAYSIZE(held); ++i)
    IUnknown_Release((IUnknown *)held[i]);
  CHECK(FreeLibrary(library) && !GetModuleHandleA(name));
}

int main(void) {
  const char *arguments[] = {"-T", "cs_6_0"};
  const hlslc_request request = {
      .arguments = arguments, .argument_count = 2, .source = {SHADER, strlen(SHADER)}};
  hlslc_result *result = hlslc_compile(&request);
  CHECK(hlslc_result_succeeded(result));

  _MM_SET_ROUNDING_MODE(_MM_ROUND_TOWARD_ZERO);
  const char *names[] = {"dxcompiler.dll", "dxcompiler.dll", "dxil.dll"};
  for (size_t i = 0; i < ARRAYSIZE(names); ++i)
    useDxcompiler(names[i], hlslc_result_output(result, HLSLC_OUTPUT_OBJECT));
  CHECK(_MM_GET_ROUNDING_MODE() == _MM_ROUND_TOWARD_ZERO);
  hlslc_result_free(result);
}
