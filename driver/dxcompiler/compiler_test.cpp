#include "driver/compile.h"
#include "driver/dxcompiler/blobs.h"

#include <doctest/doctest.h>

#include <vector>

using namespace hlslc;
using namespace hlslc::dxc;

namespace {

constexpr llvm::StringLiteral shader = "float4 shade() : SV_Target { return VALUE; }\n";

template <typename Interface>
Ref<Interface> create(const Guid &classId) {
  void *object = nullptr;
  REQUIRE(DxcCreateInstance(classId, Interface::Id, &object) == Status::Ok);
  return Ref<Interface>(static_cast<Interface *>(object));
}

std::string resultBytes(IDxcOperationResult &result) {
  IDxcBlob *blob = nullptr;
  REQUIRE(result.GetResult(&blob) == Status::Ok);
  return toUtf8(bufferOf(*Ref<IDxcBlob>(blob)));
}

std::string expectedObject() {
  driver::Result result = driver::compile(
      {.arguments = {"-Tps_6_0", "-Eshade", "-DVALUE=2"}, .source = shader, .alwaysWantObject = true});
  REQUIRE(result.succeeded);
  return result.find(driver::OutputKind::Object)->bytes;
}

Ref<IDxcResult> compile(Buffer source, std::vector<WideText> arguments, IDxcIncludeHandler *includes) {
  void *result = nullptr;
  REQUIRE(create<IDxcCompiler3>(CompilerClass)
              ->Compile(&source, arguments.data(), arguments.size(), includes, IDxcResult::Id, &result) ==
          Status::Ok);
  return Ref<IDxcResult>(static_cast<IDxcResult *>(result));
}

struct Handler final : Object<IDxcIncludeHandler> {
  Status LoadSource(WideText path, IDxcBlob **source) override {
    return toUtf8(path) == "./value.h" ? handOver(wideBlob("#define VALUE 2"), source) : Status::Failed;
  }
};

} // namespace

TEST_CASE("IDxcCompiler3 takes wide text and an include handler, and gives the program's bytes") {
  std::wstring text = toWide("#include \"value.h\"\n" + shader.str());
  Handler handler;
  Ref<IDxcResult> result =
      compile({text.data(), text.size() * sizeof(wchar_t), Utf32}, {L"-T", L"ps_6_0", L"-Eshade"}, &handler);
  CHECK(resultBytes(*result) == expectedObject());
  CHECK(result->HasOutput(OutputKind::Reflection));
  CHECK(!result->HasOutput(OutputKind::RootSignature));
}

TEST_CASE("the older interfaces give the same bytes") {
  IDxcBlobEncoding *blob = nullptr;
  create<IDxcLibrary>(UtilsClass)
      ->CreateBlobWithEncodingFromPinned(shader.data(), shader.size(), Utf8, &blob);
  Ref<IDxcBlob> source(blob);
  Define define{L"VALUE", L"2"};
  IDxcOperationResult *result = nullptr;
  REQUIRE(create<IDxcCompiler>(CompilerClass)
              ->Compile(blob, L"a.hlsl", L"shade", L"ps_6_0", nullptr, 0, &define, 1, nullptr, &result) ==
          Status::Ok);
  CHECK(resultBytes(*Ref<IDxcOperationResult>(result)) == expectedObject());
}

TEST_CASE("names and empty values are taken as DXC's library takes them") {
  Buffer source{shader.data(), shader.size(), Utf8};
  for (WideText name : {L"@x", L"x.hir", L""})
    CHECK(resultBytes(*compile(source, {name, L"-Fd", L"", L"-T ps_6_0", L"-E shade", L"-DVALUE=2"},
                               nullptr)) == expectedObject());
  constexpr llvm::StringLiteral plain = "float4 main() : SV_Target { return 0; }";
  CHECK(resultBytes(*compile({plain.data(), plain.size(), Utf8}, {L"-E", L"", L"-T", L"ps_6_0"}, nullptr))
            .starts_with("DXBC"));
}

TEST_CASE("a failed compile has a status and messages") {
  Ref<IDxcResult> result = compile({shader.data(), shader.size(), Utf8}, {L"-Tps_6_0", L"-Eshade"}, nullptr);
  Status status = Status::Ok;
  result->GetStatus(&status);
  CHECK(status == Status::Failed);
  void *errors = nullptr;
  REQUIRE(result->GetOutput(OutputKind::Errors, IDxcBlobUtf8::Id, &errors, nullptr) == Status::Ok);
  Ref<IDxcBlobUtf8> text(static_cast<IDxcBlobUtf8 *>(errors));
  CHECK(llvm::StringRef(text->GetStringPointer()).contains("'VALUE'"));
}

TEST_CASE("other interfaces are refused") {
  void *object = &object;
  CHECK(DxcCreateInstance(CompilerClass, IDxcUtils::Id, &object) == Status::NoInterface);
  CHECK(object == nullptr);
}
