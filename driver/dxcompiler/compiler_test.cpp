#include "driver/compile.h"
#include "driver/dxcompiler/test_client.h"

namespace hlslc::dxc {
namespace {

constexpr llvm::StringLiteral Shader = "float4 shade() : SV_Target { return VALUE; }\n";
constexpr llvm::StringLiteral Plain = "float4 main() : SV_Target { return 0; }";

std::string expectedObject() {
  driver::Result result = driver::compile(
      {.arguments = {"-Tps_6_0", "-Eshade", "-DVALUE=2"}, .source = Shader, .alwaysWantObject = true});
  REQUIRE(result.succeeded);
  return result.find(driver::OutputKind::Object)->bytes;
}

struct Handler final : Object<IDxcIncludeHandler> {
  Status LoadSource(WideText path, IDxcBlob **source) override {
    return toUtf8(path) == nativePath("./value.h") ? handOver(wideBlob("#define VALUE 2"), source)
                                                   : Status::Failed;
  }
};

TEST_CASE("IDxcCompiler3 takes wide text and an include handler, and gives the program's bytes") {
  std::wstring text = toWide("#include \"value.h\"\n" + Shader.str());
  Handler handler;
  Ref<IDxcResult> result = compile({text.data(), text.size() * sizeof(wchar_t), WideCodePage},
                                   {L"-T", L"ps_6_0", L"-Eshade"}, &handler);
  CHECK(bytesOf(*objectOf(*result)) == expectedObject());
  CHECK(result->HasOutput(OutputKind::Reflection));
  CHECK(!result->HasOutput(OutputKind::RootSignature));
  CHECK(!result->HasOutput(OutputKind::Pdb));
  CHECK(result->GetOutputByIndex(1) == OutputKind::Errors);
}

TEST_CASE("the older interfaces give the same bytes, and their entry point and profile win") {
  Ref<IDxcBlob> source(utf8Blob(Shader));
  Define define{L"VALUE", L"2"};
  WideText overridden[] = {L"-E", L"other", L"/Tvs_6_0", L"-I", L"/Temp/include"};
  Ref<IDxcOperationResult> result;
  REQUIRE(create<IDxcCompiler>(CompilerClass)
              ->Compile(source.get(), L"a.hlsl", L"shade", L"ps_6_0", overridden, 5, &define, 1, nullptr,
                        Into(result)) == Status::Ok);
  CHECK(bytesOf(*objectOf(*result)) == expectedObject());
}

TEST_CASE("names and empty values are taken as DXC's library takes them") {
  for (WideText name : {L"@x", L"x.hir", L""})
    CHECK(bytesOf(*compiled(Shader, {name, L"-Fd", L"", L"-T ps_6_0", L"-E shade", L"-DVALUE=2"})) ==
          expectedObject());
  CHECK(bytesOf(*compiled(Plain, {L"-E", L"", L"-T", L"ps_6_0"})).starts_with("DXBC"));
}

TEST_CASE("the status tells a fault of the source from one of the arguments") {
  Ref<IDxcResult> result = compile(textBuffer(Shader), {L"-Tps_6_0", L"-Eshade"});
  CHECK(statusOf(*result) == Status::Failed);
  CHECK(llvm::StringRef(errorsOf(*result)).contains("'VALUE'"));
  CHECK(outputOf(*result, OutputKind::Object)->GetBufferSize() == 0);

  for (WideText wrong : {L"-no-such-flag", L"-Tps_9_9"}) {
    result = compile(textBuffer(Plain), {L"-Tps_6_0", wrong});
    CHECK(statusOf(*result) == Status::InvalidArgument);
    CHECK(!errorsOf(*result).empty());
    Ref<IDxcBlob> object;
    CHECK(result->GetResult(Into(object)) == Status::Ok);
    CHECK(!object);
  }
}

TEST_CASE("a clean compile has no text among its errors, and its notes are apart") {
  Ref<IDxcResult> result = compile(textBuffer(Plain), {L"-Tps_5_0", L"-Zi"});
  CHECK(outputOf(*result, OutputKind::Errors)->GetBufferSize() == 0);
  CHECK(llvm::StringRef(textOf(*outputOf(*result, OutputKind::Remarks))).contains("promoting"));
}

TEST_CASE("-encoding wide makes the text outputs wide") {
  Ref<IDxcResult> result =
      compile(textBuffer("caf\xC3\xA9 VALUE"), {L"-P", L"-DVALUE=7", L"-encoding", L"wide"});
  CHECK(std::wstring(outputOf<IDxcBlobWide>(*result, OutputKind::Hlsl)->GetStringPointer())
            .find(L"caf\u00E9 7") != std::wstring::npos);
  CHECK(outputOf<IDxcBlobWide>(*result, OutputKind::Errors)->GetStringLength() == 0);
}

TEST_CASE("the version promises the last shader model that compiles") {
  for (const Guid &classId : {CompilerClass, ValidatorClass}) {
    uint32_t major = 0, minor = 0;
    REQUIRE(create<IDxcVersionInfo>(classId)->GetVersion(&major, &minor) == Status::Ok);
    CHECK(major == 1);
    std::wstring last = L"-Tps_6_" + std::to_wstring(minor), next = L"-Tps_6_" + std::to_wstring(minor + 1);
    CHECK(statusOf(*compile(textBuffer(Plain), {last.c_str()})) == Status::Ok);
    CHECK(statusOf(*compile(textBuffer(Plain), {next.c_str()})) != Status::Ok);
  }
  uint32_t commits = 1;
  char *hash = nullptr, *text = nullptr;
  REQUIRE(create<IDxcVersionInfo2>(CompilerClass)->GetCommitInfo(&commits, &hash) == Status::Ok);
  REQUIRE(create<IDxcVersionInfo3>(CompilerClass)->GetCustomVersionString(&text) == Status::Ok);
  CHECK(llvm::StringRef(hash).size() == 8);
  CHECK(llvm::StringRef(text).contains(driver::versionText()));
  freeFromClient(hash);
  freeFromClient(text);
}

TEST_CASE("other interfaces and classes are refused") {
  void *object = &object;
  CHECK(DxcCreateInstance(CompilerClass, IDxcUtils::Id, &object) == Status::NoInterface);
  CHECK(object == nullptr);
  CHECK(DxcCreateInstance(IDxcUtils::Id, IUnknown::Id, &object) == Status::UnknownClass);
  Buffer source = textBuffer(Plain);
  Ref<IDxcCompiler3> compiler = create<IDxcCompiler3>(CompilerClass);
  CHECK(compiler->Compile(&source, nullptr, 0, nullptr, IDxcBlob::Id, &object) == Status::InvalidArgument);
  CHECK(compiler->Disassemble(&source, IDxcResult::Id, &object) == Status::ModuleInvalid);
}

} // namespace
} // namespace hlslc::dxc
