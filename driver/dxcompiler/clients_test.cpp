// The calls that some programs make of DXC's library, in their order, and what each relies on.
#include "backends/dxil/binary/container/container.h"

#include <llvm/Support/Regex.h>

#include "driver/dxcompiler/test_reflection.h"

namespace hlslc::dxc {
namespace {

constexpr llvm::StringLiteral Textured = R"(
cbuffer Tint : register(b1) { float4 tint; };
Texture2D albedo : register(t2);
SamplerState filter : register(s0);
float4 main(float2 uv : TEXCOORD0) : SV_Target { return albedo.Sample(filter, uv) * tint * SCALE; })";

uint32_t minorVersionOf(IUnknown &object) {
  uint32_t major = 0, minor = 0;
  Ref<IDxcVersionInfo> version = query<IDxcVersionInfo>(object);
  REQUIRE(version != nullptr);
  REQUIRE(version->GetVersion(&major, &minor) == Status::Ok);
  return minor;
}

/// As engines write them: on the stack, with no count, and careless of queries.
struct EngineIncludes final : IDxcIncludeHandler {
  explicit EngineIncludes(Status answerToQueries) : answerToQueries(answerToQueries) {}
  Status QueryInterface(const Guid &, void **) override { return answerToQueries; }
  unsigned long AddRef() override { return 1; }
  unsigned long Release() override { return 1; }
  Status LoadSource(WideText path, IDxcBlob **source) override {
    asked += toUtf8(path) + ";";
    return create<IDxcLibrary>(UtilsClass)
        ->CreateBlobWithEncodingFromPinned(Textured.data(), Textured.size(), Utf8,
                                           reinterpret_cast<IDxcBlobEncoding **>(source));
  }

  Status answerToQueries;
  std::string asked;
};

template <typename Interface>
Status reflectProgramPart(IDxcBlob &container, const Guid &id, Ref<Interface> &reflection) {
  Ref<IDxcContainerReflection> parts = create<IDxcContainerReflection>(ContainerReflectionClass);
  uint32_t index = 0;
  REQUIRE(parts->Load(&container) == Status::Ok);
  REQUIRE(parts->FindFirstPartKind(fourCC("DXIL"), &index) == Status::Ok);
  return parts->GetPartReflection(index, id, Into(reflection));
}

TEST_CASE("Dawn needs three classes and two versions, and passes flags with slashes") {
  create<IDxcLibrary>(UtilsClass);
  CHECK(minorVersionOf(*create<IDxcValidator>(ValidatorClass)) >= 6);
  CHECK(minorVersionOf(*create<IDxcCompiler3>(CompilerClass)) >= 6);
  constexpr llvm::StringLiteral Source =
      "RWByteAddressBuffer out_0 : register(u0);\n"
      "[numthreads(1, 1, 1)] void dawn_entry() { out_0.Store<float16_t>(0, 1.0h); }";
  std::vector<WideText> arguments{L"-T",
                                  L"cs_6_2",
                                  L"-E",
                                  L"dawn_entry",
                                  L"-opt-disable",
                                  L"structurize-loop-exits-for-unroll",
                                  L"/Gis",
                                  L"/O1",
                                  L"/Od",
                                  L"/Zi",
                                  L"/Qembed_debug",
                                  L"/Zpr",
                                  L"/res_may_alias",
                                  L"/enable-16bit-types",
                                  L"-HV",
                                  L"2018"};
  CHECK(dxil::isSigned(bytesOf(*compiled(Source, arguments))));

  // It prints the errors' buffer as a C string.
  Ref<IDxcBlobEncoding> errors;
  compile(textBuffer("oops"), arguments)->GetErrorBuffer(Into(errors));
  CHECK(bytesOf(*errors).back() == '\0');
}

TEST_CASE("wgpu takes its profile from the version, and any text among the errors for a failure") {
  std::wstring profile = L"ps_6_" + std::to_wstring(minorVersionOf(*create<IDxcCompiler3>(CompilerClass)));
  Ref<IDxcResult> result = compile(
      textBuffer("float4 fs_main(float4 p : SV_Position) : SV_Target { float2 cut = p; return cut.xyxy; }"),
      {L"./a label", L"-E", L"fs_main", L"-T", profile.c_str(), L"-HV", L"2018", L"-no-warnings", L"-Ges",
       L"-Zi", L"-Od", L"-enable-16bit-types"});
  CHECK(outputOf<IDxcBlobUtf8>(*result, OutputKind::Errors)->GetStringLength() == 0);
  CHECK(dxil::isSigned(bytesOf(*outputOf(*result, OutputKind::Object))));
}

TEST_CASE("bgfx finds the unused uniforms, and compiles again without them, stripped") {
  auto source = [](llvm::StringRef spare) {
    return spare.str() +
           " float4 u_spare;\nuniform float4x4 u_model[2];\n"
           "float4 main(float3 at : POSITION) : SV_Position { return mul(u_model[1], float4(at, 1)); }";
  };
  auto uniformsOf = [](IDxcResult &result) {
    auto shader = reflectionOf(*outputOf(result, OutputKind::Reflection));
    D3D12_SIGNATURE_PARAMETER_DESC input;
    REQUIRE(shader->GetInputParameterDesc(0, &input) == S_OK);
    std::string text = input.SemanticName;
    ID3D12ShaderReflectionConstantBuffer *globals = shader->GetConstantBufferByIndex(0);
    for (UINT index = 0; index < describe<D3D12_SHADER_BUFFER_DESC>(*globals).Variables; ++index) {
      auto variable = describe<D3D12_SHADER_VARIABLE_DESC>(*globals->GetVariableByIndex(index));
      auto type = describe<D3D12_SHADER_TYPE_DESC>(*globals->GetVariableByIndex(index)->GetType());
      text += (variable.uFlags & D3D_SVF_USED ? " +" : " -") + std::string(variable.Name) + "@" +
              std::to_string(variable.StartOffset);
      if (type.Class == D3D_SVC_MATRIX_COLUMNS)
        text += "*" + std::to_string(type.Elements);
    }
    return text;
  };
  std::vector<WideText> arguments{L"-E", L"main", L"-T", L"vs_6_0", L"-WX", L"-O3", L"-Gfp"};
  CHECK(uniformsOf(*compile(textBuffer(source("uniform")), arguments)) ==
        "POSITION -u_spare@0 +u_model@16*2");
  arguments.insert(arguments.end(),
                   {L"-Zs", L"-Qstrip_debug", L"-Qstrip_priv", L"-Qstrip_reflect", L"-Qstrip_rootsignature"});
  Ref<IDxcResult> result = compile(textBuffer(source("static")), arguments), listing;
  CHECK(uniformsOf(*result) == "POSITION +u_model@0*2");

  Ref<IDxcBlob> object = outputOf(*result, OutputKind::Object);
  Buffer code = binaryBuffer(*object);
  REQUIRE(create<IDxcCompiler3>(CompilerClass)->Disassemble(&code, IDxcResult::Id, Into(listing)) ==
          Status::Ok);
  CHECK(bytesOf(*outputOf<IDxcBlobUtf8>(*listing, OutputKind::Disassembly)).contains("define void @main()"));
}

TEST_CASE("Flax reflects the DXIL part, writes the PDB under its name, and strips with the builder") {
  Ref<IDxcContainerBuilder> builder = create<IDxcContainerBuilder>(ContainerBuilderClass);
  EngineIncludes includes(Status::NoInterface);
  llvm::StringRef source = "#include \"./Flax/Common.hlsl\"";
  Ref<IDxcResult> result =
      compile({source.data(), source.size(), UnknownCodePage},
              {L"-O3", L"-Zi", L"-T", L"ps_6_0", L"-E", L"main", L"Forward", L"-D", L"SCALE=2"}, &includes);
  Ref<IDxcBlob> object = objectOf(*result), pdb;
  CHECK(includes.asked == nativePath("./Flax/Common.hlsl;"));
  Ref<IDxcBlobWide> pdbName;
  REQUIRE(result->GetOutput(OutputKind::Pdb, IDxcBlob::Id, Into(pdb), Into(pdbName)) == Status::Ok);
  CHECK(llvm::StringRef(textOf(*pdbName)).ends_with(".pdb"));

  Ref<ID3D12ShaderReflection> shader;
  REQUIRE(reflectProgramPart(*object, ShaderReflectionId, shader) == Status::Ok);
  CHECK(llvm::StringRef(describe<D3D12_SHADER_BUFFER_DESC>(*shader->GetConstantBufferByIndex(0)).Name) ==
        "Tint");
  CHECK(bindingsOf(*shader) == "Tint 1 0, filter 0 0, albedo 2 0");
  CHECK(describe<D3D12_SHADER_DESC>(*shader).InstructionCount > 0);

  REQUIRE(builder->Load(object.get()) == Status::Ok);
  builder->RemovePart(fourCC("ILDB"));
  builder->RemovePart(fourCC("STAT"));
  Ref<IDxcOperationResult> stripped;
  REQUIRE(builder->SerializeContainer(Into(stripped)) == Status::Ok);
  CHECK(bytesOf(*objectOf(*stripped)) ==
        bytesOf(*compiled(Textured, {L"-Tps_6_0", L"-DSCALE=2", L"-Qstrip_reflect", L"-Zsb"})));
}

TEST_CASE("FidelityFX's tool builds its arguments, names a shader by its hash, and reflects the object") {
  Define define{L"SCALE", L"2"};
  WideText flags[] = {
      L"-Wno-for-redefinition", L"-Wno-ambig-lit-shift", L"-enable-16bit-types", L"-Zss", L"-Zi", L"-Od"};
  Ref<IDxcCompilerArgs> arguments;
  REQUIRE(create<IDxcUtils>(UtilsClass)
              ->BuildArguments(L"passes/blur.hlsl", L"main", L"ps_6_6", flags, std::size(flags), &define, 1,
                               Into(arguments)) == Status::Ok);
  EngineIncludes includes(Status::Ok); // It claims every interface, and gives none.
  Ref<IDxcResult> result =
      compile(textBuffer("#include \"blur.h\""),
              {arguments->GetArguments(), arguments->GetArguments() + arguments->GetCount()}, &includes);
  CHECK(includes.asked == nativePath("./passes/blur.h;"));
  CHECK(outputOf<IDxcBlobUtf8>(*result, OutputKind::Errors)->GetStringLength() == 0);
  CHECK(outputOf(*result, OutputKind::ShaderHash)->GetBufferSize() == 20);
  CHECK(bytesOf(*outputOf(*result, OutputKind::Pdb)).starts_with("Microsoft C/C++ MSF"));
  CHECK(result->HasOutput(OutputKind::Reflection));
  CHECK(bindingsOf(*reflectionOf(*outputOf(*result, OutputKind::Object))) ==
        "Tint 1 0, filter 0 0, albedo 2 0");
}

Ref<IDxcOperationResult> compileAsDiligent(llvm::StringRef source, const std::wstring &profile) {
  Ref<IDxcBlobEncoding> blob;
  create<IDxcLibrary>(UtilsClass)
      ->CreateBlobWithEncodingFromPinned(source.data(), source.size() + 1, Utf8, Into(blob));
  WideText arguments[] = {L"-Zpc", L"-O3"};
  Define defines[] = {{L"DXCOMPILER", L""}, {L"SCALE", L"2"}};
  EngineIncludes includes(Status::Failed);
  Ref<IDxcOperationResult> result;
  REQUIRE(create<IDxcCompiler>(CompilerClass)
              ->Compile(blob.get(), L"", L"main", profile.c_str(), arguments, 2, defines, 2, &includes,
                        Into(result)) == Status::Ok);
  return result;
}

TEST_CASE("Diligent probes for the last shader model, validates, and reflects a shader or else a library") {
  uint32_t minor = 0;
  while (statusOf(*compileAsDiligent(Textured, L"ps_6_" + std::to_wstring(minor + 1))) == Status::Ok)
    ++minor;
  CHECK(minor == minorVersionOf(*create<IDxcValidator>(ValidatorClass)));

  Ref<ID3D12ShaderReflection> shader;
  Ref<IDxcBlob> object = objectOf(*compileAsDiligent("#include \"Textured.fxh\"", L"ps_6_8"));
  REQUIRE(reflectProgramPart(*objectOf(*validate(*object, InPlaceEdit)), ShaderReflectionId, shader) ==
          Status::Ok);
  CHECK(bindingsOf(*shader) == "Tint 1 0, filter 0 0, albedo 2 0");

  object = objectOf(*compileAsDiligent("RWTexture2D<float> image : register(u4);\n"
                                       "[shader(\"raygeneration\")] void main() { image[uint2(0, 0)] = 1; }",
                                       L"lib_6_5"));
  Ref<ID3D12LibraryReflection> library;
  CHECK(reflectProgramPart(*objectOf(*validate(*object, InPlaceEdit)), ShaderReflectionId, shader) ==
        Status::NoInterface);
  REQUIRE(reflectProgramPart(*object, LibraryReflectionId, library) == Status::Ok);
  CHECK(describe<D3D12_LIBRARY_DESC>(*library).FunctionCount == 1);
  CHECK(bindingsOf(*library->GetFunctionByIndex(0)) == "image 4 0");
}

TEST_CASE("Diligent moves bindings by editing the listing, which it finds its way in by these patterns") {
  constexpr llvm::StringLiteral Source =
      "Texture2D layers[4];\n"
      "float4 main(uint i : I) : SV_Target { return layers[i][uint2(i, 0)]; }";
  for (bool hasBindingsInCode : {false, true}) {
    Ref<IDxcBlob> object = objectOf(*compileAsDiligent(Source, hasBindingsInCode ? L"ps_6_6" : L"ps_6_5"));
    Ref<IDxcBlobEncoding> listing, edited;
    REQUIRE(create<IDxcCompiler>(CompilerClass)->Disassemble(object.get(), Into(listing)) == Status::Ok);
    std::string text = bytesOf(*listing).str();
    auto replace = [&](llvm::StringRef pattern, llvm::StringRef replacement) {
      REQUIRE_MESSAGE(llvm::Regex(pattern).match(text), pattern.str(), " is not in ", text);
      text = llvm::Regex(pattern).sub(replacement, text);
    };
    replace(R"((= !\{i32 0, \[4 x %"class.Texture2D<[^!]*, )!"", i32 0, i32 0,)",
            R"(\1!"layers", i32 3, i32 7,)");
    // Even at register 0, it needs the sum that gives a handle its index.
    replace("(= add i32 %[0-9]+), 0(\n[^\n]* = call %dx.types.Handle @dx.op.createHandle)", R"(\1, 7\2)");
    if (hasBindingsInCode)
      replace(R"(ResBind \{ i32 0, i32 3, i32 0, i8 0 })", "ResBind { i32 7, i32 10, i32 3, i8 0 }");

    create<IDxcLibrary>(UtilsClass)
        ->CreateBlobWithEncodingFromPinned(text.data(), text.size(), UnknownCodePage, Into(edited));
    Ref<IDxcOperationResult> result;
    REQUIRE(create<IDxcAssembler>(AssemblerClass)->AssembleToContainer(edited.get(), Into(result)) ==
            Status::Ok);
    Ref<IDxcBlob> moved = objectOf(*validate(*objectOf(*result), InPlaceEdit));
    CHECK(bindingsOf(*reflectionOf(*moved)) == "layers 7 3");
    std::string declaredThere = llvm::Regex("\\[4]").sub("[4] : register(t7, space3)", Source);
    Ref<IDxcBlob> expected =
        objectOf(*compileAsDiligent(declaredThere, hasBindingsInCode ? L"ps_6_6" : L"ps_6_5"));
    auto codeOf = [](IDxcBlob &blob) {
      return llvm::cantFail(dxil::parseContainer(bytesOf(blob))).find("DXIL");
    };
    CHECK(codeOf(*moved) == codeOf(*expected));
  }
}

} // namespace
} // namespace hlslc::dxc
