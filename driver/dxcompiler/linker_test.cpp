#include "driver/dxcompiler/test_client.h"

namespace hlslc::dxc {
namespace {

constexpr llvm::StringLiteral Shader =
    "float4 tint(float x);\n"
    "[shader(\"pixel\")] float4 shade(float x : X) : SV_Target { return tint(x); }\n";
constexpr llvm::StringLiteral Tint = "float4 tint(float x) { return x * float4(1, 2, 3, 4); }\n";

Ref<IDxcLinker> linkerWithBoth() {
  Ref<IDxcLinker> linker = create<IDxcLinker>(LinkerClass);
  REQUIRE(linker->RegisterLibrary(L"shader", compiled(Shader, {L"-Tlib_6_x"}).get()) == Status::Ok);
  REQUIRE(linker->RegisterLibrary(L"-a;b", compiled(Tint, {L"-Tlib_6_x"}).get()) == Status::Ok);
  return linker;
}

Ref<IDxcOperationResult> link(IDxcLinker &linker, WideText entryPoint, WideText profile,
                              std::vector<WideText> names, std::vector<WideText> arguments = {}) {
  Ref<IDxcOperationResult> result;
  REQUIRE(linker.Link(entryPoint, profile, names.data(), names.size(), arguments.data(), arguments.size(),
                      Into(result)) == Status::Ok);
  return result;
}

TEST_CASE("IDxcLinker makes the shader that a compile of both sources does, any number of times") {
  Ref<IDxcLinker> linker = linkerWithBoth();
  Ref<IDxcBlob> expected = compiled(Shader.str() + Tint.str(), {L"-Tps_6_0", L"-Eshade"});
  for (int turn = 0; turn < 2; ++turn) {
    Ref<IDxcOperationResult> result = link(*linker, L"shade", L"ps_6_0", {L"shader", L"-a;b"});
    CHECK(bytesOf(*objectOf(*result)) == bytesOf(*expected));
    CHECK(query<IDxcResult>(*result)->HasOutput(OutputKind::Reflection));
  }
}

TEST_CASE("IDxcLinker makes a library, which can be linked again") {
  Ref<IDxcLinker> linker = linkerWithBoth();
  Ref<IDxcBlob> both =
      objectOf(*link(*linker, nullptr, L"lib_6_3", {L"shader", L"-a;b"}, {L"-exports", L"paint=shade"}));
  CHECK(statusOf(*validate(*both)) == Status::Ok);
  REQUIRE(linker->RegisterLibrary(L"both", both.get()) == Status::Ok);
  CHECK(statusOf(*link(*linker, L"paint", L"ps_6_6", {L"both"})) == Status::Ok);
}

TEST_CASE("IDxcLinker says what is wrong") {
  Ref<IDxcLinker> linker = linkerWithBoth();
  CHECK(linker->RegisterLibrary(L"shader", compiled(Tint, {L"-Tlib_6_x"}).get()) == Status::InvalidArgument);
  CHECK(linker->RegisterLibrary(L"text", Ref<IDxcBlob>(utf8Blob(Tint)).get()) == Status::ContainerInvalid);
  Ref<IDxcOperationResult> missing = link(*linker, L"shade", L"ps_6_0", {L"shader"});
  CHECK(statusOf(*missing) == Status::Failed);
  CHECK(llvm::StringRef(errorsOf(*missing)).contains("'shader' calls 'tint'"));
  CHECK(errorsOf(*link(*linker, L"shade", L"ps_6_0", {L"other"})) ==
        "error: no library has been registered as 'other'\n");
  CHECK(statusOf(*link(*linker, L"shade", L"ps_7_0", {L"shader"})) == Status::InvalidArgument);
}

} // namespace
} // namespace hlslc::dxc
