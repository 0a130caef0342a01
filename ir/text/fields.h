// The words of the text form, and the fields of each record, described once for the printer and the parser.
// A field that holds its default is left out, so a new one changes no existing text. Never rename one, and
// never change a default.
#pragma once

#include "ir/core/module.h"

namespace hlslc::ir::text {

constexpr llvm::StringLiteral Magic = "hlslc-ir";

/// Indexed by ScalarKind.
constexpr llvm::StringLiteral ScalarNames[ScalarKindCount] = {
    "bool", "i16", "u16", "i32", "u32", "i64", "u64", "mini16", "minu16", "f16", "f32", "f64", "minf16"};

struct FlagName {
  ValueFlag flag;
  llvm::StringLiteral name;
};
constexpr FlagName FlagNames[] = {{FlagPrecise, "precise"},
                                  {FlagNonUniform, "nonUniform"},
                                  {FlagCoherent, "coherent"},
                                  {FlagReorderCoherent, "reorderCoherent"},
                                  {FlagSparse, "sparse"}};

/// Indexed by the alternative in RootParameter::contents.
constexpr llvm::StringLiteral RootParameterKinds = "Constants, Descriptor, Table";

constexpr RootSignatureName RootSignatureVersionNames[] = {{1, "V1_0"}, {2, "V1_1"}};

constexpr bool hasText(Op op) { return op == Op::Var || op == Op::Printf; }
constexpr bool hasTarget(Op op) {
  return op == Op::Exit || op == Op::Continue || op == Op::Next || op == Op::NextIf;
}

/// The word before region `index` of a construct that has `count` of them.
constexpr llvm::StringLiteral regionKeyword(Op op, size_t index, size_t count) {
  using Word = llvm::StringLiteral;
  if (op == Op::If)
    return index == 0 ? Word("then") : Word("else");
  if (op == Op::Switch)
    return index + 1 == count ? Word("default") : Word("case");
  return index == 0 ? Word("body") : Word("latch");
}

constexpr bool isNameCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
}

/// The name that a global or function has unless its `name` field says otherwise: its label, without the
/// suffix that made that unique.
inline llvm::StringRef nameOfLabel(llvm::StringRef label) { return label.split('.').first; }

/// `Record<T>::fields(v)` calls `v(name, member pointer)` for each field. A third argument gives the names of
/// a root signature's enumerators or flags.
template <class T>
struct Record;

#define HLSLC_RECORD(Name)                                                                                   \
  template <>                                                                                                \
  struct Record<Name> {                                                                                      \
    using T = Name;                                                                                          \
    template <class Visitor>                                                                                 \
    static void fields(Visitor &&v);                                                                         \
  };                                                                                                         \
  template <class Visitor>                                                                                   \
  void Record<Name>::fields(Visitor &&v)

HLSLC_RECORD(ModuleOptions) {
  v("stage", &T::stage);
  v("shaderModelMinor", &T::shaderModelMinor);
  v("optimizationLevel", &T::optimizationLevel);
  v("native16BitTypes", &T::native16BitTypes);
  v("ieeeStrict", &T::ieeeStrict);
  v("resourcesMayAlias", &T::resourcesMayAlias);
  v("debugInfo", &T::debugInfo);
  v("isForLinking", &T::isForLinking);
  v("passesHandles", &T::passesHandles);
  v("denormals", &T::denormals);
  v("target", &T::target);
  v("ruleSet", &T::ruleSet);
  v("targetOptions", &T::targetOptions);
}

HLSLC_RECORD(SourceFile) {
  v("name", &T::name);
  v("text", &T::text);
}

HLSLC_RECORD(Binding) {
  v("slot", &T::slot);
  v("space", &T::space);
}

HLSLC_RECORD(Module) {
  v("options", &T::options);
  v("isOptimized", &T::isOptimized);
  v("keepsFunctions", &T::keepsFunctions);
  v("resourceHeapBinding", &T::resourceHeapBinding);
  v("samplerHeapBinding", &T::samplerHeapBinding);
  v("counterHeapBinding", &T::counterHeapBinding);
  v("spirvCapabilities", &T::spirvCapabilities);
  v("spirvExtensions", &T::spirvExtensions);
  v("files", &T::files);
}

HLSLC_RECORD(SpirvAnnotation) {
  v("kind", &T::kind);
  v("literals", &T::literals);
  v("ids", &T::ids);
  v("strings", &T::strings);
}

HLSLC_RECORD(SpirvTypeOperand) {
  v("type", &T::type);
  v("constant", &T::constant);
  v("isLiteral", &T::isLiteral);
}

// Of the types, only inline SPIR-V ones are written as this record.
HLSLC_RECORD(Type) {
  v("opcode", &T::count);
  v("operands", &T::spirvOperands);
}

HLSLC_RECORD(SpirvInstruction) {
  v("opcode", &T::opcode);
  v("extendedSet", &T::extendedSet);
  v("literalOperands", &T::literalOperands);
  v("capabilities", &T::capabilities);
  v("extensions", &T::extensions);
  v("decorations", &T::decorations);
}

HLSLC_RECORD(BitField) {
  v("name", &T::name);
  v("kind", &T::kind);
  v("offset", &T::offset);
  v("width", &T::width);
}

HLSLC_RECORD(Spelling) {
  v("isVectorOfOne", &T::isVectorOfOne);
  v("matrixScalar", &T::matrixScalar);
}

HLSLC_RECORD(StructMember) {
  v("name", &T::name);
  v("type", &T::type);
  v("isBase", &T::isBase);
  v("bitFields", &T::bitFields);
  v("semantic", &T::semantic);
  v("normalization", &T::normalization);
  v("orientation", &T::orientation);
  v("spelling", &T::spelling);
  v("payloadReads", &T::payloadReads);
  v("payloadWrites", &T::payloadWrites);
  v("decorations", &T::decorations);
}

HLSLC_RECORD(StructInfo) {
  v("name", &T::name);
  v("isRayPayload", &T::isRayPayload);
  v("isClass", &T::isClass);
  v("tracksSharing", &T::tracksSharing);
  v("members", &T::members);
}

HLSLC_RECORD(ResourceAttributes) {
  v("class", &T::resourceClass);
  v("dimension", &T::dimension);
  v("feedback", &T::feedback);
  v("normalization", &T::normalization);
  v("arrayed", &T::arrayed);
  v("multisampled", &T::multisampled);
  v("rasterizerOrdered", &T::rasterizerOrdered);
  v("appendConsume", &T::appendConsume);
  v("comparison", &T::comparison);
  v("combinedSampler", &T::combinedSampler);
  v("sampleCount", &T::sampleCount);
  v("contained", &T::contained);
  v("layout", &T::layout);
}

HLSLC_RECORD(MemberLayout) {
  v("offset", &T::offset);
  v("layout", &T::layout);
}

HLSLC_RECORD(Layout) {
  v("kind", &T::kind);
  v("orientation", &T::orientation);
  v("size", &T::size);
  v("alignment", &T::alignment);
  v("stride", &T::stride);
  v("element", &T::element);
  v("struct", &T::structType);
  v("ruleSet", &T::ruleSet);
  v("members", &T::members);
}

HLSLC_RECORD(SignatureElement) {
  v("name", &T::name);
  v("semantic", &T::semantic);
  v("semanticIndices", &T::semanticIndices);
  v("hasExplicitIndex", &T::hasExplicitIndex);
  v("memberIndex", &T::memberIndex);
  v("systemValue", &T::systemValue);
  v("interpolation", &T::interpolation);
  v("sampling", &T::sampling);
  v("orientation", &T::orientation);
  v("hasLocationPerRow", &T::hasLocationPerRow);
  v("precise", &T::precise);
  v("readAtVertices", &T::readAtVertices);
  v("location", &T::location);
  v("component", &T::component);
  v("blendIndex", &T::blendIndex);
  v("vulkanBuiltin", &T::vulkanBuiltin);
  v("decorations", &T::decorations);
  v("at", &T::loc);
}

HLSLC_RECORD(InterfaceInfo) {
  v("role", &T::role);
  v("arrayed", &T::arrayed);
  v("stream", &T::stream);
  v("elements", &T::elements);
}

HLSLC_RECORD(ResourceInfo) {
  v("blockKind", &T::blockKind);
  v("coherent", &T::coherent);
  v("reorderCoherent", &T::reorderCoherent);
  v("imageFormat", &T::imageFormat);
  v("inputAttachmentIndex", &T::inputAttachmentIndex);
  v("combinedImageSampler", &T::combinedImageSampler);
  v("registerSlot", &T::registerSlot);
  v("registerSpace", &T::registerSpace);
  v("registerClass", &T::registerClass);
  v("vulkanBinding", &T::vulkanBinding);
  v("vulkanSet", &T::vulkanSet);
  v("vulkanCounterBinding", &T::vulkanCounterBinding);
  v("hasCounter", &T::hasCounter);
  v("used", &T::used);
  v("binding", &T::binding);
  v("counterBinding", &T::counterBinding);
}

HLSLC_RECORD(Global) {
  v("name", &T::name);
  v("mangledName", &T::mangledName);
  v("initializer", &T::initializer);
  v("isConstant", &T::isConstant);
  v("isExternal", &T::isExternal);
  v("specId", &T::specId);
  v("interface", &T::interface);
  v("resource", &T::resource);
  v("spirvStorageClass", &T::spirvStorageClass);
  v("decorations", &T::decorations);
}

HLSLC_RECORD(DebugMember) {
  v("name", &T::name);
  v("type", &T::type);
  v("index", &T::index);
  v("bitOffset", &T::bitOffset);
  v("bitWidth", &T::bitWidth);
  v("isBase", &T::isBase);
  v("at", &T::loc);
}

HLSLC_RECORD(DebugEnumerator) {
  v("name", &T::name);
  v("bits", &T::bits);
}

HLSLC_RECORD(DebugTemplateArgument) {
  v("type", &T::type);
  v("bits", &T::bits);
}

HLSLC_RECORD(DebugType) {
  v("kind", &T::kind);
  v("name", &T::name);
  v("type", &T::type);
  v("element", &T::element);
  v("orientation", &T::orientation);
  v("members", &T::members);
  v("enumerators", &T::enumerators);
  v("templateArguments", &T::templateArguments);
  v("at", &T::loc);
}

HLSLC_RECORD(DebugBlock) {
  v("parent", &T::parent);
  v("name", &T::name);
  v("mangledName", &T::mangledName);
  v("result", &T::result);
  v("parameters", &T::parameters);
  v("owner", &T::owner);
  v("bodyLine", &T::bodyLine);
  v("at", &T::loc);
}

HLSLC_RECORD(DebugScope) {
  v("block", &T::block);
  v("inlinedAt", &T::inlinedAt);
}

HLSLC_RECORD(DebugVariable) {
  v("name", &T::name);
  v("type", &T::type);
  v("block", &T::block);
  v("parameter", &T::parameter);
  v("at", &T::loc);
}

HLSLC_RECORD(DebugRecord) {
  v("variable", &T::variable);
  v("scope", &T::scope);
  v("firstLeaf", &T::firstLeaf);
  v("leafCount", &T::leafCount);
  v("value", &T::value);
  v("sourceLeaf", &T::sourceLeaf);
  v("isUnset", &T::isUnset);
}

HLSLC_RECORD(DebugInfo) {
  v("commandLine", &T::commandLine);
  v("keepsValues", &T::keepsValues);
  v("types", &T::types);
  v("blocks", &T::blocks);
  v("scopes", &T::scopes);
  v("variables", &T::variables);
  v("globals", &T::globals);
}

HLSLC_RECORD(ParameterForm) {
  v("orientation", &T::orientation);
  v("spelling", &T::spelling);
}

HLSLC_RECORD(Function) {
  v("name", &T::name);
  v("mangledName", &T::mangledName);
  v("forms", &T::forms);
  v("isExported", &T::isExported);
  v("isExternal", &T::isExternal);
  v("noInline", &T::noInline);
  v("at", &T::loc);
}

HLSLC_RECORD(NodeId) {
  v("name", &T::name);
  v("index", &T::index);
}

HLSLC_RECORD(NodePort) {
  v("name", &T::name);
  v("type", &T::type);
  v("maxRecords", &T::maxRecords);
  v("coherent", &T::coherent);
  v("target", &T::target);
  v("sharesMaxRecordsWith", &T::sharesMaxRecordsWith);
  v("arraySize", &T::arraySize);
  v("allowsSparseNodes", &T::allowsSparseNodes);
  v("at", &T::loc);
}

HLSLC_RECORD(NodeInfo) {
  v("launch", &T::launch);
  v("id", &T::id);
  v("isProgramEntry", &T::isProgramEntry);
  v("localRootIndex", &T::localRootIndex);
  v("sharesInputOf", &T::sharesInputOf);
  v("dispatchGrid", &T::dispatchGrid);
  v("maxDispatchGrid", &T::maxDispatchGrid);
  v("maxRecursionDepth", &T::maxRecursionDepth);
  v("inputs", &T::inputs);
  v("outputs", &T::outputs);
}

HLSLC_RECORD(EntryPoint) {
  v("name", &T::name);
  v("mangledName", &T::mangledName);
  v("stage", &T::stage);
  v("function", &T::function);
  v("interface", &T::interface);
  v("rootSignature", &T::rootSignature);
  v("threadGroupSize", &T::threadGroupSize);
  v("waveSizeMin", &T::waveSizeMin);
  v("waveSizeMax", &T::waveSizeMax);
  v("waveSizePreferred", &T::waveSizePreferred);
  v("waveOpsIncludeHelperLanes", &T::waveOpsIncludeHelperLanes);
  v("earlyDepthStencil", &T::earlyDepthStencil);
  v("postDepthCoverage", &T::postDepthCoverage);
  v("earlyAndLateTests", &T::earlyAndLateTests);
  v("depthUnchanged", &T::depthUnchanged);
  v("stencilFront", &T::stencilFront);
  v("stencilBack", &T::stencilBack);
  v("inputPrimitive", &T::inputPrimitive);
  v("outputPrimitive", &T::outputPrimitive);
  v("maxVertices", &T::maxVertices);
  v("maxPrimitives", &T::maxPrimitives);
  v("instances", &T::instances);
  v("streamCount", &T::streamCount);
  v("patchConstantFunction", &T::patchConstantFunction);
  v("domain", &T::domain);
  v("partitioning", &T::partitioning);
  v("tessOutput", &T::tessOutput);
  v("inputControlPoints", &T::inputControlPoints);
  v("outputControlPoints", &T::outputControlPoints);
  v("maxTessFactor", &T::maxTessFactor);
  v("node", &T::node);
  v("spirvExecutionModes", &T::spirvExecutionModes);
  v("at", &T::loc);
}

HLSLC_RECORD(Subobject) {
  v("name", &T::name);
  v("kind", &T::kind);
  v("flags", &T::flags);
  v("rootSignature", &T::rootSignature);
  v("rootSignatureText", &T::rootSignatureText);
  v("associatedSubobject", &T::associatedSubobject);
  v("exports", &T::exports);
  v("maxPayloadSize", &T::maxPayloadSize);
  v("maxAttributeSize", &T::maxAttributeSize);
  v("maxRecursionDepth", &T::maxRecursionDepth);
  v("anyHit", &T::anyHit);
  v("closestHit", &T::closestHit);
  v("intersection", &T::intersection);
  v("at", &T::loc);
}

HLSLC_RECORD(RootConstants) {
  v("register", &T::shaderRegister);
  v("space", &T::space);
  v("num32BitConstants", &T::num32BitConstants);
}

HLSLC_RECORD(RootDescriptor) {
  v("kind", &T::kind, descriptorKindNames());
  v("register", &T::shaderRegister);
  v("space", &T::space);
  v("flags", &T::flags, descriptorFlagNames());
}

HLSLC_RECORD(DescriptorRange) {
  v("kind", &T::kind, descriptorKindNames());
  v("register", &T::shaderRegister);
  v("space", &T::space);
  v("numDescriptors", &T::numDescriptors);
  v("offset", &T::offset);
  v("flags", &T::flags, descriptorFlagNames());
}

HLSLC_RECORD(DescriptorTable) { v("ranges", &T::ranges); }

HLSLC_RECORD(RootParameter) {
  v("visibility", &T::visibility, visibilityNames());
  v("contents", &T::contents);
}

HLSLC_RECORD(StaticSampler) {
  v("register", &T::shaderRegister);
  v("space", &T::space);
  v("visibility", &T::visibility, visibilityNames());
  v("filter", &T::filter, filterNames());
  v("addressU", &T::addressU, addressModeNames());
  v("addressV", &T::addressV, addressModeNames());
  v("addressW", &T::addressW, addressModeNames());
  v("mipLODBias", &T::mipLodBias);
  v("maxAnisotropy", &T::maxAnisotropy);
  v("comparisonFunc", &T::comparisonFunc, comparisonFuncNames());
  v("borderColor", &T::borderColor, borderColorNames());
  v("minLOD", &T::minLod);
  v("maxLOD", &T::maxLod);
}

HLSLC_RECORD(RootSignature) {
  v("version", &T::version, RootSignatureNames(RootSignatureVersionNames));
  v("flags", &T::flags, rootFlagNames());
  v("parameters", &T::parameters);
  v("staticSamplers", &T::staticSamplers);
}

#undef HLSLC_RECORD

template <class T>
concept IsRecord = requires { typename Record<T>::T; };

template <class T>
concept IsNamedEnum = requires(T value) { enumeratorList(value); };

} // namespace hlslc::ir::text
