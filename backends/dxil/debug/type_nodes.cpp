// PIX and RenderDoc know a vector or a matrix by DXC's form for it: a class named vector<float, 3> or
// matrix<float, 2, 3>, with a member for each scalar, of which float3 is a typedef.
#include "backends/dxil/debug/type_nodes.h"

#include "backends/dxil/debug/outputs.h"

#include <fmt/core.h>

namespace hlslc::dxil {
namespace {

/// The fields of a DICompositeType that may name the type itself, and so are set after it is made.
constexpr unsigned ElementsField = 10, TemplateArgumentsField = 13;

llvm::StringRef basicName(ir::ScalarKind kind) {
  using enum ir::ScalarKind;
  switch (kind) {
  case Bool: return "bool";
  case I16: return "short";
  case U16: return "unsigned short";
  case I32: return "int";
  case U32: return "unsigned int";
  case I64: return "long long int";
  case U64: return "long long unsigned int";
  case MinI16: return "min16int";
  case MinU16: return "min16uint";
  case F16: return "half";
  case F32: return "float";
  case F64: return "double";
  case MinF16: return "min16float";
  }
  return "";
}

DebugEncoding encodingOf(ir::ScalarKind kind) {
  return kind == ir::ScalarKind::Bool ? DebugEncoding::Boolean
         : ir::isFloat(kind)          ? DebugEncoding::Float
         : ir::isSigned(kind)         ? DebugEncoding::Signed
                                      : DebugEncoding::Unsigned;
}

std::string componentName(const ir::DebugType &type, uint32_t leaf) {
  if (type.kind == ir::DebugTypeKind::Matrix)
    return fmt::format("_{}{}", leaf / type.type->columns() + 1, leaf % type.type->columns() + 1);
  return type.type->width() <= 4 ? std::string(1, "xyzw"[leaf]) : fmt::format("c{}", leaf);
}

/// Where the last "::" stands that is neither among a template's arguments nor in an operator's name.
size_t lastQualifier(llvm::StringRef name) {
  size_t last = llvm::StringRef::npos;
  int depth = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    depth += (name[at] == '<') - (name[at] == '>');
    if (depth != 0 || !name.substr(at).starts_with("::"))
      continue;
    last = at;
    if (name.substr(at).starts_with("::operator "))
      break;
  }
  return last;
}

} // namespace

TypeNodes::TypeNodes(const ir::Module &module, Module &output)
    : module(module), debug(module.debug), output(output), files(module.files.size()) {}

Metadata *TypeNodes::file(uint32_t index) {
  if (index >= files.size())
    return nullptr;
  if (!files[index])
    files[index] = create(DebugKind::File, {text(debugFileName(module, index)), output.string("")});
  return files[index];
}

TypeNodes::ScopedName TypeNodes::unqualified(llvm::StringRef name, ir::SourceLoc loc) {
  size_t split = lastQualifier(name);
  if (split == llvm::StringRef::npos)
    return {nullptr, text(name)};
  llvm::StringRef qualifier = name.take_front(split);
  if (!namespaces.contains(qualifier)) {
    ScopedName outer = unqualified(qualifier, loc);
    namespaces[qualifier] = create(DebugKind::Namespace, {outer.scope, file(loc.file), outer.name, loc.line});
  }
  return {namespaces[qualifier], text(name.drop_front(split + 2))};
}

Metadata *TypeNodes::type(ir::DebugId id, MatrixOrder order) {
  if (id == 0)
    return nullptr;
  if (!debug.type(id).type->isComposite() || debug.type(id).type->isVector())
    order = MatrixOrder::Source;
  if (Metadata *known = types.lookup({id, unsigned(order)}))
    return known;
  Metadata *node = describe(debug.type(id), order);
  return types[{id, unsigned(order)}] = node;
}

Metadata *TypeNodes::describe(const ir::DebugType &source, MatrixOrder order) {
  switch (source.kind) {
  case ir::DebugTypeKind::Scalar:
    return source.name == basicName(source.type->scalar)
               ? scalar(source.type->scalar)
               : alias(source.name, scalar(source.type->scalar), source.loc);
  case ir::DebugTypeKind::Vector:
  case ir::DebugTypeKind::Matrix: return alias(source.name, numericClass(source, order), source.loc);
  case ir::DebugTypeKind::Array: return arrayOf(source, order);
  case ir::DebugTypeKind::Struct:
  case ir::DebugTypeKind::Object: return structure(source, order);
  case ir::DebugTypeKind::Enum: return enumeration(source);
  case ir::DebugTypeKind::Alias: return alias(source.name, type(source.element, order), source.loc);
  case ir::DebugTypeKind::Const:
    return create(DebugKind::DerivedType, {DebugTag::Const, {}, {}, {}, {}, type(source.element, order)});
  }
  return nullptr;
}

Metadata *TypeNodes::scalar(ir::ScalarKind kind) {
  Metadata *&node = scalars[unsigned(kind)];
  if (const ir::Type shape{ir::TypeKind::Scalar, kind}; !node)
    node = create(DebugKind::BasicType, {DebugTag::Base, text(basicName(kind)), layout.sizeOf(&shape),
                                         layout.alignmentOf(&shape), encodingOf(kind)});
  return node;
}

Metadata *TypeNodes::alias(llvm::StringRef name, Metadata *base, ir::SourceLoc loc) {
  ScopedName scoped = unqualified(name, loc);
  return create(DebugKind::DerivedType,
                {DebugTag::Typedef, scoped.name, file(loc.file), loc.line, scoped.scope, base});
}

Metadata *TypeNodes::member(llvm::StringRef name, Metadata *owner, Metadata *base, ir::SourceLoc loc,
                            uint64_t size, uint32_t alignment, uint64_t offset) {
  return create(DebugKind::DerivedType, {DebugTag::Member, text(name), file(loc.file), loc.line, owner, base,
                                         size, alignment, offset, DebugFlag::Public});
}

Metadata *TypeNodes::composite(DebugTag tag, llvm::StringRef name, const ir::DebugType &source,
                               Metadata *base) {
  ScopedName scoped = unqualified(name, source.loc);
  return create(DebugKind::CompositeType,
                {tag, scoped.name, file(source.loc.file), source.loc.line, scoped.scope, base,
                 layout.sizeOf(source.type), layout.alignmentOf(source.type)});
}

Metadata *TypeNodes::templateValue(llvm::StringRef name, Metadata *base, uint32_t width, uint64_t bits) {
  return create(DebugKind::TemplateValue, {DebugTag::TemplateValue, text(name), base,
                                           output.metadata(output.scalar(output.integerType(width), bits))});
}

Metadata *TypeNodes::numericClass(const ir::DebugType &source, MatrixOrder order) {
  const ir::Type *shape = source.type;
  Metadata *element = scalar(shape->scalar), *count = scalar(ir::ScalarKind::I32);
  std::string elementName = basicName(shape->scalar).str();
  bool isMatrix = source.kind == ir::DebugTypeKind::Matrix;
  Metadata *node =
      composite(DebugTag::Class,
                isMatrix ? fmt::format("matrix<{}, {}, {}>", elementName, shape->rows(), shape->columns())
                         : fmt::format("vector<{}, {}>", elementName, shape->width()),
                source);
  llvm::SmallVector<Metadata *, 16> members(shape->leafCount);
  for (uint32_t index = 0; index < shape->leafCount; ++index) {
    BitLayout::Leaf leaf = layout.leafOf(shape, index, order);
    uint32_t alignment = layout.alignmentOf(leaf.type);
    members[leaf.offset / alignment] = member(componentName(source, index), node, element, source.loc,
                                              layout.sizeOf(leaf.type), alignment, leaf.offset);
  }
  llvm::SmallVector<Metadata *, 3> arguments{create(DebugKind::TemplateType, {text("element"), element})};
  if (isMatrix)
    arguments.append({templateValue("row_count", count, 32, shape->rows()),
                      templateValue("col_count", count, 32, shape->columns())});
  else
    arguments.push_back(templateValue("element_count", count, 32, shape->width()));
  node->operands[ElementsField] = output.node(members);
  node->operands[TemplateArgumentsField] = output.node(arguments);
  return node;
}

Metadata *TypeNodes::templateArguments(const ir::DebugType &source) {
  llvm::SmallVector<Metadata *, 4> arguments;
  for (const ir::DebugTemplateArgument &argument : source.templateArguments) {
    bool isWide = argument.type && BitLayout::widthOf(debug.type(argument.type).type) == 64;
    arguments.push_back(argument.bits
                            ? templateValue("", type(argument.type), isWide ? 64 : 32, *argument.bits)
                            : create(DebugKind::TemplateType, {{}, type(argument.type)}));
  }
  return arguments.empty() ? nullptr : output.node(arguments);
}

Metadata *TypeNodes::structure(const ir::DebugType &source, MatrixOrder order) {
  bool isObject = source.kind == ir::DebugTypeKind::Object;
  Metadata *node = composite(isObject ? DebugTag::Class : DebugTag::Structure, source.name, source);
  llvm::SmallVector<Metadata *, 16> members;
  for (const ir::DebugMember &item : source.members) {
    const ir::Type *stored = source.type->part(item.index);
    uint64_t offset = layout.offsetOfPart(source.type, item.index) + item.bitOffset;
    Metadata *base = type(item.type, orderWithin(source.type->members()[item.index], order));
    if (!item.isBase)
      members.push_back(member(item.name, node, base, item.loc,
                               item.bitWidth ? item.bitWidth : layout.sizeOf(stored),
                               layout.alignmentOf(stored), offset));
    // PIX keeps one member for each offset, so an empty base would hide the one after it.
    else if (stored->leafCount != 0)
      members.push_back(
          create(DebugKind::DerivedType, {DebugTag::Inheritance, {}, {}, {}, node, base, {}, {}, offset}));
  }
  node->operands[ElementsField] = output.node(members);
  node->operands[TemplateArgumentsField] = templateArguments(source);
  return node;
}

Metadata *TypeNodes::enumeration(const ir::DebugType &source) {
  Metadata *node = composite(DebugTag::Enumeration, source.name, source, scalar(source.type->scalar));
  llvm::SmallVector<Metadata *, 16> enumerators;
  for (const ir::DebugEnumerator &item : source.enumerators)
    enumerators.push_back(
        create(DebugKind::Enumerator, {encodeDebugSigned(int64_t(item.bits)), text(item.name)}));
  node->operands[ElementsField] = output.node(enumerators);
  return enums.emplace_back(node);
}

Metadata *TypeNodes::array(Metadata *element, llvm::ArrayRef<uint32_t> counts, uint64_t size,
                           uint32_t alignment) {
  llvm::SmallVector<Metadata *, 2> ranges;
  for (uint32_t count : counts)
    ranges.push_back(create(DebugKind::Subrange, {count ? uint64_t(count) : UINT64_MAX}));
  return create(DebugKind::CompositeType,
                {DebugTag::Array, {}, {}, {}, {}, element, size, alignment, {}, {}, output.node(ranges)});
}

/// An array of arrays is one node.
Metadata *TypeNodes::arrayOf(const ir::DebugType &source, MatrixOrder order) {
  llvm::SmallVector<uint32_t, 2> counts{source.type->count};
  ir::DebugId element = source.element;
  for (; debug.type(element).kind == ir::DebugTypeKind::Array; element = debug.type(element).element)
    counts.push_back(debug.type(element).type->count);
  return array(type(element, order), counts, layout.sizeOf(source.type), layout.alignmentOf(source.type));
}

} // namespace hlslc::dxil
