#include "backends/dxil/binary/container/container.h"
#include "driver/dxcompiler/pdb_interfaces.h"
#include "driver/dxcompiler/test_client.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::dxc {
namespace {

constexpr llvm::StringLiteral Shader =
    "#include \"sub/value.h\"\nfloat4 main() : SV_Target { return VALUE; }\n";

struct Handler final : Object<IDxcIncludeHandler> {
  Status LoadSource(WideText, IDxcBlob **source) override {
    return handOver(utf8Blob("#define VALUE SCALE // caf\xC3\xA9\n"), source);
  }
};

Ref<IDxcResult> compileWith(std::vector<WideText> flags) {
  Handler handler;
  flags.insert(flags.begin(), {L"lit.hlsl", L"-Tps_6_0", L"-D", L"SCALE=2"});
  return compile(textBuffer(Shader), flags, &handler);
}

template <typename Interface = IDxcPdbUtils2>
Ref<Interface> loaded(IDxcBlob &blob) {
  Ref<Interface> utils = create<Interface>(PdbUtilsClass);
  REQUIRE(utils->Load(&blob) == Status::Ok);
  return utils;
}

std::string listOf(IDxcPdbUtils2 &utils, Status (IDxcPdbUtils2::*getCount)(uint32_t *),
                   Status (IDxcPdbUtils2::*getItem)(uint32_t, IDxcBlobWide **)) {
  uint32_t count = 0;
  REQUIRE((utils.*getCount)(&count) == Status::Ok);
  std::vector<std::string> items;
  Ref<IDxcBlobWide> item;
  for (uint32_t index = 0; index < count; ++index) {
    REQUIRE((utils.*getItem)(index, Into(item)) == Status::Ok);
    items.push_back(textOf(*item));
  }
  CHECK((utils.*getItem)(count, Into(item)) == Status::InvalidArgument);
  return llvm::join(items, " ");
}

std::string stringOf(IDxcPdbUtils2 &utils, Status (IDxcPdbUtils2::*get)(IDxcBlobWide **)) {
  Ref<IDxcBlobWide> text;
  REQUIRE((utils.*get)(Into(text)) == Status::Ok);
  return text ? textOf(*text) : "null";
}

bool hasPart(IDxcBlob &container, llvm::StringRef name) {
  return llvm::cantFail(dxil::parseContainer(bytesOf(container))).find(name).has_value();
}

TEST_CASE("a PDB, or a container that embeds its debug information, tells how it was compiled") {
  for (auto [flag, kind] : {std::pair(L"-Zs", OutputKind::Pdb), std::pair(L"-Zi", OutputKind::Pdb),
                            std::pair(L"-Zi", OutputKind::Object)}) {
    bool embeds = kind == OutputKind::Object;
    Ref<IDxcResult> result = compileWith({flag, L"-Fd", L"out/lit.pdb", embeds ? L"-Qembed_debug" : L"-Od"});
    Ref<IDxcPdbUtils2> utils = loaded(*outputOf(*result, kind));
    std::string flags = toUtf8(flag) + " -Fd out/lit.pdb " + (embeds ? "-Qembed_debug" : "-Od");
    using U = IDxcPdbUtils2;
    CHECK(listOf(*utils, &U::GetFlagCount, &U::GetFlag) == flags);
    CHECK(listOf(*utils, &U::GetArgCount, &U::GetArg) == "-T ps_6_0 -D SCALE=2 " + flags);
    CHECK(listOf(*utils, &U::GetDefineCount, &U::GetDefine) == "SCALE=2");
    CHECK(listOf(*utils, &U::GetSourceCount, &U::GetSourceName) == nativePath("./lit.hlsl ./sub/value.h"));
    CHECK(stringOf(*utils, &U::GetMainFileName) == nativePath("./lit.hlsl"));
    CHECK(stringOf(*utils, &U::GetEntryPoint) == "main");
    CHECK(stringOf(*utils, &U::GetTargetProfile) == "ps_6_0");
    CHECK(stringOf(*utils, &U::GetName) == "out/lit.pdb");
    CHECK(bool(utils->IsFullPDB()) == (toUtf8(flag) == "-Zi"));
    CHECK(!utils->IsPDBRef());

    Ref<IDxcBlobEncoding> text;
    REQUIRE(utils->GetSource(1, Into(text)) == Status::Ok);
    CHECK(textOf(*text) == "#define VALUE SCALE // caf\xC3\xA9\n");
    Ref<IDxcBlob> hash;
    REQUIRE(utils->GetHash(Into(hash)) == Status::Ok);
    CHECK(bytesOf(*hash) == bytesOf(*outputOf(*result, OutputKind::ShaderHash)));
    Ref<IDxcVersionInfo> version;
    CHECK(utils->GetVersionInfo(Into(version)) == (embeds ? Status::Failed : Status::Ok));
  }
}

TEST_CASE("the older interface gives BSTRs, and null for what is not there") {
  Ref<IDxcPdbUtils> utils = loaded<IDxcPdbUtils>(*outputOf(*compileWith({L"-Zs"}), OutputKind::Pdb));
  wchar_t *name = nullptr, *value = nullptr;
  REQUIRE(utils->GetArgPair(2, &name, &value) == Status::Ok);
  CHECK(toUtf8(name) == "Zs");
  CHECK(reinterpret_cast<uint32_t *>(name)[-1] == 2 * sizeof(wchar_t));
  CHECK(value == nullptr);
  freeBstr(name);

  REQUIRE(utils->Load(objectOf(*compileWith({})).get()) == Status::Ok);
  CHECK(utils->GetMainFileName(&name) == Status::Ok);
  CHECK(name == nullptr);
  CHECK(query<IDxcPdbUtils2>(*utils)->IsPDBRef());
  CHECK(utils->Load(Ref<IDxcBlob>(ownedBlob(Shader.str())).get()) == Status::InvalidArgument);
}

TEST_CASE("a PDB has the name that the object knows, and holds a container") {
  Ref<IDxcResult> result = compileWith({L"-Zi", L"-Fd", L"symbols/"});
  CHECK(!hasPart(*objectOf(*result), "ILDB"));
  Ref<IDxcBlob> pdb, hash, container;
  Ref<IDxcBlobWide> name;
  REQUIRE(result->GetOutput(OutputKind::Pdb, IDxcBlob::Id, Into(pdb), Into(name)) == Status::Ok);
  Ref<IDxcUtils> utils = create<IDxcUtils>(UtilsClass);
  REQUIRE(utils->GetPDBContents(pdb.get(), Into(hash), Into(container)) == Status::Ok);
  CHECK(textOf(*name) == llvm::toHex(bytesOf(*hash), true) + ".pdb");
  CHECK(hasPart(*container, "ILDB"));
  CHECK(utils->GetPDBContents(objectOf(*result).get(), Into(hash), Into(container)) == Status::Failed);

  Ref<IDxcContainerReflection> parts = create<IDxcContainerReflection>(ContainerReflectionClass);
  uint32_t index = 0;
  REQUIRE(parts->Load(pdb.get()) == Status::Ok);
  CHECK(parts->FindFirstPartKind(fourCC("SRCI"), &index) == Status::Ok);
  Ref<IUnknown> reflection;
  Buffer bytes = binaryBuffer(*pdb);
  CHECK(utils->CreateReflection(&bytes, ShaderReflectionId, Into(reflection)) == Status::Ok);
}

TEST_CASE("the older compiler embeds the debug information, unless it is asked for the PDB") {
  Ref<IDxcCompiler2> compiler = create<IDxcCompiler2>(CompilerClass);
  Ref<IDxcBlob> source(utf8Blob("float4 main() : SV_Target { return 0; }")), pdb;
  Ref<IDxcOperationResult> result;
  WideText flag = L"-Zi";
  REQUIRE(compiler->Compile(source.get(), L"a.hlsl", L"main", L"ps_6_0", &flag, 1, nullptr, 0, nullptr,
                            Into(result)) == Status::Ok);
  CHECK(hasPart(*objectOf(*result), "ILDB"));
  wchar_t *name = nullptr;
  REQUIRE(compiler->CompileWithDebug(source.get(), L"a.hlsl", L"main", L"ps_6_0", &flag, 1, nullptr, 0,
                                     nullptr, Into(result), &name, Into(pdb)) == Status::Ok);
  CHECK(!hasPart(*objectOf(*result), "ILDB"));
  CHECK(stringOf(*loaded(*pdb), &IDxcPdbUtils2::GetName) == toUtf8(name));
  freeFromClient(name);
}

} // namespace
} // namespace hlslc::dxc
