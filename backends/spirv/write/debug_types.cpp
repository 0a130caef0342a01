#include "backends/spirv/write/debug_types.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

namespace hlslc::spirv {

using namespace ir;

#define DEBUG_NAME(Name) NonSemanticShaderDebugInfo100##Name

std::vector<std::string> splitForInstructions(llvm::StringRef text) {
  std::string valid = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  llvm::erase(valid, '\0');
  constexpr size_t MaxBytes = (Section::MaxWords - 8) * 4;
  std::vector<std::string> pieces;
  for (llvm::StringRef rest = valid; pieces.empty() || !rest.empty();) {
    size_t length = std::min(rest.size(), MaxBytes);
    while (length < rest.size() && (rest[length] & 0xC0) == 0x80)
      --length;
    pieces.emplace_back(rest.take_front(length));
    rest = rest.drop_front(length);
  }
  return pieces;
}

DebugTypeTable::DebugTypeTable(const Compilation &compilation, ModuleWriter &writer)
    : compilation(compilation), debug(compilation.module.debug), writer(writer),
      set(writer.instructionSet("NonSemantic.Shader.DebugInfo.100")), voidType(writer.type(spv::OpTypeVoid)),
      types(debug.types.size()) {
  for (const SourceFile &file : compilation.module.files)
    addSource(file);
  constexpr uint32_t Version = 1, DwarfVersion = 4;
  compilationUnit = declare(DEBUG_NAME(DebugCompilationUnit), {number(Version), number(DwarfVersion),
                                                               sources[0], number(spv::SourceLanguageHLSL)});
}

Id DebugTypeTable::add(Section &section, NonSemanticShaderDebugInfo100Instructions instruction,
                       Words operands) {
  const Id id = writer.newId();
  section.add(spv::OpExtInst, {voidType, id, set, static_cast<uint32_t>(instruction)}, operands);
  return id;
}

Id DebugTypeTable::none() { return noneId ? noneId : noneId = declare(DEBUG_NAME(DebugInfoNone), {}); }

void DebugTypeTable::addSource(const SourceFile &file) {
  WordList operands{writer.string(file.name)};
  std::vector<std::string> pieces;
  if (compilation.options.debugSource && !file.text.empty()) {
    pieces = splitForInstructions(file.text);
    operands.push_back(writer.string(pieces.front()));
  }
  sources.push_back(declare(DEBUG_NAME(DebugSource), operands));
  for (size_t index = 1; index < pieces.size(); ++index)
    declare(DEBUG_NAME(DebugSourceContinued), {writer.string(pieces[index])});
}

/// As if it were packed: a variable's memory has no layout that anything can see.
uint32_t DebugTypeTable::bitsOf(const Type *type) {
  if (type->isNumeric())
    return type->leafCount * (type->isBool() ? 32 : bitWidth(type->scalar));
  if (!type->isStruct())
    return type->isArray() ? llvm::SaturatingMultiply(type->count, bitsOf(type->element)) : 0;
  if (auto known = structSizes.find(type); known != structSizes.end())
    return known->second;
  uint32_t bits = 0;
  for (const StructMember &each : type->members())
    bits = llvm::SaturatingAdd(bits, bitsOf(each.type));
  return structSizes[type] = bits;
}

Id DebugTypeTable::basic(llvm::StringRef name, ScalarKind kind) {
  const uint32_t encoding = kind == ScalarKind::Bool ? DEBUG_NAME(Boolean)
                            : isFloat(kind)          ? DEBUG_NAME(Float)
                            : isSigned(kind)         ? DEBUG_NAME(Signed)
                                                     : DEBUG_NAME(Unsigned);
  return declare(DEBUG_NAME(DebugTypeBasic),
                 {writer.string(name), number(kind == ScalarKind::Bool ? 32 : bitWidth(kind)),
                  number(encoding), number(0)});
}

Id DebugTypeTable::row(Id scalar, uint32_t width) {
  if (width == 1)
    return scalar;
  return declare(width > 4 ? DEBUG_NAME(DebugTypeArray) : DEBUG_NAME(DebugTypeVector),
                 {scalar, number(width)});
}

Id DebugTypeTable::matrix(const DebugType &described) {
  const Type *shape = described.type;
  const Id scalar = type(described.element), rows = row(scalar, shape->columns());
  if (shape->rows() == 1 || shape->columns() == 1)
    return shape->rows() == 1 ? rows : row(scalar, shape->rows());
  if (!shape->isProperMatrix())
    return declare(DEBUG_NAME(DebugTypeArray), {rows, number(shape->rows())});
  // What SPIR-V calls a column is a row of HLSL's.
  const Id isByColumns = writer.constant(spv::OpConstantTrue, writer.type(spv::OpTypeBool));
  return declare(DEBUG_NAME(DebugTypeMatrix), {rows, number(shape->rows()), isByColumns});
}

// RenderDoc cannot show a variable whose type is a DebugTypedef or a DebugTypeEnum. So these are declared,
// and variables have what they stand for: under their name, if that is a scalar.

Id DebugTypeTable::alias(const DebugType &described) {
  const Id meaning = type(described.element);
  // The validator takes nothing else.
  if (!described.type->isScalar())
    return meaning;
  WordList operands{writer.string(described.name), meaning};
  operands.append(place(described.loc));
  operands.push_back(compilationUnit);
  declare(DEBUG_NAME(DebugTypedef), operands);
  return basic(described.name, described.type->scalar);
}

Id DebugTypeTable::enumeration(const DebugType &described) {
  WordList operands{writer.string(described.name), type(described.element)};
  operands.append(place(described.loc));
  operands.append({compilationUnit, number(bitsOf(described.type)), number(0)});
  // Values are 32-bit constants, and an instruction has a limited length.
  for (const DebugEnumerator &each : llvm::ArrayRef(described.enumerators).take_front(Section::MaxWords / 4))
    if (llvm::isInt<32>(static_cast<int64_t>(each.bits)) || llvm::isUInt<32>(each.bits))
      operands.append({number(each.bits), writer.string(each.name)});
  declare(DEBUG_NAME(DebugTypeEnum), operands);
  return basic(described.name, described.type->scalar);
}

/// Debuggers find a member's value by its index. So the integer that holds bit fields is one member, with a
/// name such as "low:3,high:5".
Id DebugTypeTable::member(const DebugType &owner, uint32_t index, uint32_t offset) {
  const StructMember &stored = owner.type->members()[index];
  const auto *found = llvm::partition_point(llvm::ArrayRef(owner.members),
                                            [&](const DebugMember &each) { return each.index < index; });
  const bool isNamed = found != llvm::ArrayRef(owner.members).end() && found->index == index;
  std::string name = stored.bitFields.empty() ? stored.name : "";
  for (const BitField &field : stored.bitFields)
    name += fmt::format("{}{}:{}", name.empty() ? "" : ",", field.name, field.width);
  const Id memberType = isNamed && found->bitWidth == 0 ? type(found->type)
                        : stored.type->isScalar()
                            ? basic(ir::describe(stored.type), stored.type->scalar)
                            : composite({.name = ir::describe(stored.type), .type = stored.type});
  WordList operands{writer.string(name), memberType};
  operands.append(place(isNamed ? found->loc : owner.loc));
  operands.append({number(offset), number(bitsOf(stored.type)), number(DEBUG_NAME(FlagIsPublic))});
  return declare(DEBUG_NAME(DebugTypeMember), operands);
}

Id DebugTypeTable::composite(const DebugType &described) {
  const bool isStruct = described.kind == DebugTypeKind::Struct;
  // The mark of an opaque type.
  const Id name = writer.string(isStruct ? described.name : "@" + described.name);
  WordList operands{name, number(isStruct ? DEBUG_NAME(Structure) : DEBUG_NAME(Class))};
  operands.append(place(described.loc));
  operands.append({compilationUnit, writer.string(described.name),
                   isStruct ? number(bitsOf(described.type)) : none(),
                   number(DEBUG_NAME(FlagIsPublic) | DEBUG_NAME(FlagUnknownPhysicalLayout))});
  for (uint32_t index = 0, offset = 0; isStruct && index < described.type->count; ++index) {
    operands.push_back(member(described, index, offset));
    offset = llvm::SaturatingAdd(offset, bitsOf(described.type->part(index)));
  }
  const Id id = declare(DEBUG_NAME(DebugTypeComposite), operands);
  // The validator takes no parameter whose type is not described.
  if (!described.templateArguments.empty() &&
      llvm::all_of(described.templateArguments, [](const DebugTemplateArgument &each) { return each.type; }))
    addTemplate(described, id);
  return id;
}

void DebugTypeTable::addTemplate(const DebugType &described, Id instance) {
  WordList parameters{instance};
  for (auto [index, argument] : llvm::enumerate(described.templateArguments)) {
    WordList operands{writer.string(fmt::format("T{}", index)), type(argument.type),
                      argument.bits ? number(*argument.bits) : none()};
    operands.append(place(described.loc));
    parameters.push_back(declare(DEBUG_NAME(DebugTypeTemplateParameter), operands));
  }
  declare(DEBUG_NAME(DebugTypeTemplate), parameters);
}

Id DebugTypeTable::describe(const DebugType &described) {
  switch (described.kind) {
  case DebugTypeKind::Scalar: return basic(described.name, described.type->scalar);
  case DebugTypeKind::Vector: return row(type(described.element), described.type->leafCount);
  case DebugTypeKind::Matrix: return matrix(described);
  case DebugTypeKind::Array:
    return declare(DEBUG_NAME(DebugTypeArray),
                   {type(described.element), number(std::max(described.type->count, 1U))});
  case DebugTypeKind::Enum: return enumeration(described);
  case DebugTypeKind::Alias: return alias(described);
  case DebugTypeKind::Const: return type(described.element);
  case DebugTypeKind::Object:
    if (described.element)
      return type(described.element);
    break;
  case DebugTypeKind::Struct: break;
  }
  return composite(described);
}

Id DebugTypeTable::type(DebugId id) {
  if (!types[id - 1])
    types[id - 1] = describe(debug.type(id));
  return types[id - 1];
}

} // namespace hlslc::spirv
