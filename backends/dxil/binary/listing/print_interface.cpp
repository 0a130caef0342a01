#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/listing/listing.h"
#include "backends/dxil/binary/program.h"
#include "ir/core/root_signature.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <fmt/core.h>

namespace hlslc::dxil {

namespace {

/// By ComponentType: the name in a table, in HLSL, and in HLSL with native 16-bit types.
constexpr char ComponentNames[][3][20] = {{"", "void", "void"},
                                          {"i1", "bool", "bool"},
                                          {"i16", "min16int", "int16_t"},
                                          {"u16", "min16uint", "uint16_t"},
                                          {"i32", "int", "int"},
                                          {"u32", "uint", "uint"},
                                          {"i64", "int64_t", "int64_t"},
                                          {"u64", "uint64_t", "uint64_t"},
                                          {"f16", "min16float", "half"},
                                          {"f32", "float", "float"},
                                          {"f64", "double", "double"},
                                          {"snorm_f16", "snorm min16float", "snorm half"},
                                          {"unorm_f16", "unorm min16float", "unorm half"},
                                          {"snorm_f32", "snorm float", "snorm float"},
                                          {"unorm_f32", "unorm float", "unorm float"},
                                          {"snorm_f64", "snorm double", "snorm double"},
                                          {"unorm_f64", "unorm double", "unorm double"},
                                          {"p32i8", "int8_t4_packed", "int8_t4_packed"},
                                          {"p32u8", "uint8_t4_packed", "uint8_t4_packed"}};

constexpr char InterpolationNames[][24] = {"",         "nointerpolation",     "linear",
                                           "centroid", "noperspective",       "noperspective centroid",
                                           "sample",   "noperspective sample"};

/// By ResourceKind.
constexpr char DimensionNames[][16] = {
    "",    "1d", "2d", "2dMS", "3d", "cube",    "1darray", "2darray", "2darrayMS",   "cubearray",
    "buf", "",   "",   "NA",   "NA", "tbuffer", "ras",     "fbtex2d", "fbtex2darray"};

std::string maskText(uint32_t mask) {
  std::string text = "xyzw";
  for (unsigned column = 0; column < 4; ++column)
    if (!(mask >> column & 1))
      text[column] = ' ';
  return text;
}

std::string setText(uint32_t count, llvm::function_ref<bool(uint32_t)> contains) {
  std::string text;
  for (uint32_t index = 0; index < count; ++index)
    if (contains(index))
      text += (text.empty() ? "" : ", ") + std::to_string(index);
  return text;
}

bool isOurs(const Module &module) {
  const NamedMetadata *ident = module.findNamedMetadata("llvm.ident");
  if (!ident || ident->operands.empty() || ident->operands[0]->operands.empty())
    return false;
  const Metadata *name = ident->operands[0]->operands[0];
  return name && name->string == ProducerName;
}

class CommentPrinter {
public:
  explicit CommentPrinter(llvm::raw_ostream &out) : out(out) {}

  /// Names come from the file, and must not end the comment.
  void line(llvm::StringRef text) {
    out << (text.empty() ? ";" : "; ");
    for (char c : text.rtrim(' '))
      out << (uint8_t(c) < ' ' ? '?' : c);
    out << '\n';
  }

  void heading(const std::string &title) {
    line("");
    line(title + ":");
    line("");
  }

  /// As adjacent string literals, which compile again once the comment marks are removed.
  void rootSignature(llvm::ArrayRef<uint8_t> bytes) {
    llvm::Expected<ir::RootSignature> decoded = decodeRootSignature(bytes);
    if (!decoded)
      return line("  " + llvm::toString(decoded.takeError()));
    std::string text = ir::printRootSignature(*decoded, ", \n");
    for (llvm::StringRef element : llvm::split(text, '\n'))
      line("  \"" + element.str() + '"');
  }

  void entryRootSignature(const std::string &owner, llvm::ArrayRef<uint8_t> bytes) {
    if (bytes.empty())
      return;
    heading(fmt::format("Root signature{} (version 1.{})", owner, bytes[0] - 1));
    rootSignature(bytes);
  }

private:
  llvm::raw_ostream &out;
};

class InterfacePrinter : CommentPrinter {
public:
  InterfacePrinter(const Module &module, const ShaderInfo &info, llvm::raw_ostream &out)
      : CommentPrinter(out), module(module), info(info) {
    for (const StructAnnotation &annotation : info.structAnnotations)
      annotations[annotation.type] = &annotation;
  }

  void print() {
    line(fmt::format("Profile: {}_{}_{}", profileName(info.kind).str(), info.shaderModel.major,
                     info.shaderModel == LinkingModel ? "x" : std::to_string(info.shaderModel.minor)));
    if (std::vector<llvm::StringRef> features = featureNames(info.shaderFlags); !features.empty()) {
      heading("Note: shader requires additional functionality");
      for (llvm::StringRef feature : features)
        line("      " + feature.str());
    }
    for (const EntryPoint &entry : info.entryPoints)
      entryPoint(entry);
    heading("Buffer Definitions");
    for (ResourceClass resourceClass : PartOrder)
      for (const Resource &resource : info.resourcesOf(resourceClass))
        buffer(resource, resourceClass);
    bindings();
    if (!info.subobjects.empty())
      heading("Subobjects");
    for (const Subobject &item : info.subobjects)
      subobject(item);
    dependencies();
    line("");
  }

private:
  const char *typeName(ComponentType type) const {
    return ComponentNames[size_t(type)][module.native16Bit ? 2 : 1];
  }

  void signature(const std::string &title, const Signature &elements) {
    if (elements.empty())
      return;
    heading(title);
    line("Name                      Index Mask Register     Format Used DynIdx Stream InterpMode");
    line("------------------------- ----- ---- -------- ---------- ---- ------ ------ ----------");
    for (const SignatureElement &element : elements)
      for (auto [row, index] : llvm::enumerate(element.semanticIndices)) {
        uint32_t shift = element.isAllocated() ? element.startColumn : 0;
        line(fmt::format("{:<25} {:>5} {} {:>8} {:>10} {} {:>6} {:>6} {}", semanticName(element).str(), index,
                         maskText(((1 << element.columns) - 1) << shift),
                         element.isAllocated() ? std::to_string(element.startRow + row) : "N/A",
                         typeName(element.type), maskText(element.usageMask << shift),
                         maskText(element.dynamicIndexMask << shift), element.stream,
                         InterpolationNames[size_t(element.interpolation)]));
      }
  }

  void entryPoint(const EntryPoint &entry) {
    std::string owner = info.isLibrary() ? " of " + entry.name.str() : "";
    if (entry.threads[0])
      line(fmt::format("NumThreads{}=({},{},{})", owner, entry.threads[0], entry.threads[1],
                       entry.threads[2]));
    signature("Input signature" + owner, entry.inputs);
    signature("Output signature" + owner, entry.outputs);
    signature((entry.kind == ShaderKind::Mesh ? "Primitive signature" : "Patch Constant signature") + owner,
              entry.patchConstants);
    entryRootSignature(owner, entry.rootSignature);
  }

  void declaration(unsigned depth, const std::string &text, uint32_t offset) {
    line(fmt::format("{:<52} ; Offset: {:>4}", std::string(2 * depth, ' ') + text, offset));
  }

  void member(const Type *type, const FieldAnnotation &field, uint32_t offset, unsigned depth) {
    std::vector<uint64_t> dimensions;
    for (; type->kind == TypeKind::Array; type = type->element)
      dimensions.push_back(type->count);
    bool isMatrix = field.orientation != MatrixOrientation::Undefined;
    if (isMatrix && !type->isStruct() && !dimensions.empty())
      dimensions.pop_back(); // The matrix's own vectors.
    std::string name = field.name.str();
    for (uint64_t count : dimensions)
      name += fmt::format("[{}]", count);

    if (isMatrix)
      return declaration(
          depth,
          fmt::format("{} {}{}x{} {};",
                      field.orientation == MatrixOrientation::RowMajor ? "row_major" : "column_major",
                      typeName(field.componentType), field.matrixRows, field.matrixColumns, name),
          offset);
    for (const FieldAnnotation &bits : field.bitFields)
      declaration(
          depth,
          fmt::format("{} {} : {};", typeName(bits.componentType), bits.name.str(), bits.bitFieldWidth),
          offset);
    if (!field.bitFields.empty())
      return;
    if (!type->isStruct())
      return declaration(depth,
                         fmt::format("{}{} {};", typeName(field.componentType),
                                     type->kind == TypeKind::Vector ? std::to_string(type->count) : "", name),
                         offset);
    llvm::StringRef tag = type->name;
    tag.consume_front("hostlayout.");
    tag.consume_front("struct.");
    line(std::string(2 * depth, ' ') + "struct " + tag.str() + " {");
    members(type, offset, depth + 1);
    declaration(depth, "} " + name + ";", offset);
  }

  void members(const Type *type, uint32_t base, unsigned depth) {
    const StructAnnotation *annotation = annotations.lookup(type);
    if (!annotation)
      return;
    uint64_t end = 0;
    for (auto [memberType, field] : llvm::zip(type->members, annotation->fields)) {
      uint64_t natural = llvm::alignTo(end, alignmentOf(memberType, module.native16Bit));
      end = natural + allocationSize(memberType, module.native16Bit);
      member(memberType, field, base + (hasNaturalLayout ? natural : field.offset.value_or(0)), depth);
    }
  }

  void buffer(const Resource &resource, ResourceClass resourceClass) {
    const Type *type = declaredType(resource);
    const StructAnnotation *annotation = annotations.lookup(type);
    hasNaturalLayout = resource.kind == ResourceKind::StructuredBuffer && !isOurs(module);
    if (resourceClass == ResourceClass::CBuffer || resource.kind == ResourceKind::TBuffer) {
      line(fmt::format("{} {} {{", resource.kind == ResourceKind::TBuffer ? "tbuffer" : "cbuffer",
                       resource.name.str()));
      members(type, 0, 1);
      line(fmt::format("{:<52} ; Size: {:>6}", "}",
                       annotation && !resource.size ? annotation->size : resource.size));
    } else if (resource.kind == ResourceKind::StructuredBuffer) {
      line("Resource bind info for " + resource.name.str() + " {");
      if (!type->members.empty() && annotation && !annotation->fields.empty()) {
        FieldAnnotation element = annotation->fields[0];
        element.name = "$Element";
        member(type->members[0], element, 0, 1);
      }
      line(fmt::format("{:<52} ; Size: {:>6}", "}", resource.stride));
    }
  }

  void binding(const Resource &resource, ResourceClass resourceClass, size_t id) {
    static constexpr char ClassNames[][3][8] = {
        {"texture", "T", "t"}, {"UAV", "U", "u"}, {"cbuffer", "CB", "cb"}, {"sampler", "S", "s"}};
    const auto &[className, idPrefix, registerPrefix] = ClassNames[size_t(resourceClass)];
    std::string format = ComponentNames[size_t(resource.elementType)][0],
                dimension = DimensionNames[size_t(resource.kind)];
    if (resource.kind == ResourceKind::RawBuffer || resource.kind == ResourceKind::StructuredBuffer) {
      format = resource.kind == ResourceKind::RawBuffer ? "byte" : "struct";
      dimension = resourceClass == ResourceClass::Srv ? "r/o" : resource.hasCounter ? "r/w+cnt" : "r/w";
    }
    if (resource.sampleCount)
      dimension += std::to_string(resource.sampleCount);
    std::string slot = resource.lowerBound == Resource::Unassigned
                           ? "unassigned"
                           : registerPrefix + std::to_string(resource.lowerBound);
    if (resource.space && resource.space != Resource::Unassigned)
      slot += fmt::format(",space{}", resource.space);
    line(fmt::format("{:<30} {:>10} {:>9} {:>11} {:>7} {:>14} {:>9}", resource.name.str(),
                     resource.isRasterizerOrdered ? "ROV" : className, format.empty() ? "NA" : format,
                     dimension, idPrefix + std::to_string(id), slot,
                     resource.rangeSize == Resource::Unbounded ? "unbounded"
                                                               : std::to_string(resource.rangeSize)));
  }

  void bindings() {
    heading("Resource Bindings");
    line("Name                                 Type    Format         Dim      ID      HLSL Bind     Count");
    line("------------------------------ ---------- --------- ----------- ------- -------------- ---------");
    for (ResourceClass resourceClass : PartOrder)
      for (auto [id, resource] : llvm::enumerate(info.resourcesOf(resourceClass)))
        binding(resource, resourceClass, id);
  }

  void subobject(const Subobject &item) {
    auto declare = [&](const char *type, const std::string &fields) {
      line(fmt::format("{} {} = {{ {} }};", type, item.name.str(), fields));
    };
    switch (item.kind) {
    case SubobjectKind::StateObjectConfig:
      return declare("StateObjectConfig", fmt::format("{:#x}", item.flags));
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature:
      line(fmt::format("{}RootSignature {} = {{",
                       item.kind == SubobjectKind::LocalRootSignature ? "Local" : "Global", item.name.str()));
      rootSignature(item.rootSignature);
      return line("};");
    case SubobjectKind::Association:
      return declare("SubobjectToExportsAssociation",
                     fmt::format(R"("{}", "{}")", item.associated.str(), llvm::join(item.exports, ";")));
    case SubobjectKind::ShaderConfig:
      return declare("RaytracingShaderConfig",
                     fmt::format("{}, {}", item.maxPayloadSize, item.maxAttributeSize));
    case SubobjectKind::PipelineConfig:
      return declare("RaytracingPipelineConfig", std::to_string(item.maxRecursionDepth));
    case SubobjectKind::PipelineConfig1:
      return declare("RaytracingPipelineConfig1",
                     fmt::format("{}, {:#x}", item.maxRecursionDepth, item.flags));
    case SubobjectKind::HitGroup:
      if (item.isProcedural)
        return declare("ProceduralPrimitiveHitGroup",
                       fmt::format(R"("{}", "{}", "{}")", item.anyHit.str(), item.closestHit.str(),
                                   item.intersection.str()));
      return declare("TriangleHitGroup",
                     fmt::format(R"("{}", "{}")", item.anyHit.str(), item.closestHit.str()));
    }
  }

  void dependencies() {
    std::optional<std::vector<DependencyTable>> tables = decodeDependencies(info);
    if (!tables || !(info.shaderFlags & ShaderFlags::ViewId))
      return;
    heading("ViewId state");
    for (auto [index, table] : llvm::enumerate(*tables)) {
      bool isLast = index == 1 && info.kind != ShaderKind::Geometry,
           isDomain = isLast && info.kind == ShaderKind::Domain;
      std::string outputs = isLast && !isDomain
                                ? (info.kind == ShaderKind::Mesh ? "primitive output" : "patch constant")
                            : info.kind == ShaderKind::Geometry ? fmt::format("stream {} output", index)
                                                                : "output";
      auto has = [](llvm::ArrayRef<uint32_t> mask, uint32_t bit) {
        return bit / 32 < mask.size() && mask[bit / 32] >> bit % 32 & 1;
      };
      if (std::string set =
              setText(table.outputCount, [&](uint32_t output) { return has(table.onViewId, output); });
          !set.empty())
        line(fmt::format("{}s dependent on ViewId: {{ {} }}", outputs, set));
      for (uint32_t output = 0; output < table.outputCount; ++output) {
        auto contributes = [&](uint32_t input) {
          return has(table.onInputs, input * table.maskWords() * 32 + output);
        };
        if (std::string set = setText(table.inputCount, contributes); !set.empty())
          line(fmt::format("{} {} depends on {}: {{ {} }}", outputs, output,
                           isDomain ? "patch constants" : "inputs", set));
      }
    }
  }

  const Module &module;
  const ShaderInfo &info;
  llvm::DenseMap<const Type *, const StructAnnotation *> annotations;
  /// DXC annotates every struct with its offsets in a constant buffer; in a structured buffer they follow
  /// from the type.
  bool hasNaturalLayout = false;
};

} // namespace

void printInterface(const Module &module, const ShaderInfo &info, llvm::raw_ostream &out) {
  InterfacePrinter(module, info, out).print();
}

void printRootSignaturePart(llvm::StringRef part, llvm::raw_ostream &out) {
  CommentPrinter(out).entryRootSignature("", llvm::arrayRefFromStringRef(part));
}

} // namespace hlslc::dxil
