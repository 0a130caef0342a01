#include "backends/llvm/dwarf.h"

#include "ir/core/debug_records.h"

#include <llvm/IR/Module.h>

namespace hlslc::native {

using ir::DebugId;
using ir::DebugRecord;
using ir::DebugType;
using ir::DebugTypeKind;
namespace dwarf = llvm::dwarf;

constexpr auto NoFlags = llvm::DINode::FlagZero;

Dwarf::Dwarf(const ir::Module &source, llvm::Module &output, llvm::IRBuilder<> &builder,
             std::function<llvm::Type *(const ir::Type *)> memoryType)
    : debug(source.debug), isOptimized(source.options.optimizationLevel > 0), layout(output.getDataLayout()),
      builder(builder), memoryType(std::move(memoryType)), maker(output), types(debug.types.size()) {
  for (const ir::SourceFile &file : source.files)
    files.push_back(maker.createFile(file.name, ""));
  maker.createCompileUnit(llvm::DISourceLanguageName(dwarf::DW_LANG_C_plus_plus), files[0], "hlslc",
                          isOptimized, "", 0);
  output.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

// Types.

uint64_t Dwarf::bitsOf(const ir::Type *type) const { return layout.getTypeAllocSizeInBits(memoryType(type)); }

uint64_t Dwarf::bitOffsetOf(const ir::Type *type, uint64_t leaf) const {
  uint64_t offset = 0;
  for (const ir::TypePart &part : ir::partsCovering(type, leaf, type->leafCount ? 1 : 0)) {
    llvm::SmallVector<uint32_t, 4> path = part.path;
    for (const ir::Type *rest = part.type; rest->isComposite(); rest = rest->part(path.back()))
      for (path.push_back(0); rest->part(path.back())->leafCount == 0;)
        ++path.back();
    for (uint32_t index : path) {
      offset += type->isStruct() ? layout.getStructLayout(llvm::cast<llvm::StructType>(memoryType(type)))
                                       ->getElementOffsetInBits(index)
                                 : index * bitsOf(type->element);
      type = type->part(index);
    }
  }
  return offset;
}

llvm::DIType *Dwarf::arrayOf(llvm::DIType *element, const ir::Type *whole) {
  return maker.createArrayType(bitsOf(whole), 0, element,
                               maker.getOrCreateArray({maker.getOrCreateSubrange(0, whole->count)}));
}

/// A struct, so that `v.y` can be printed.
llvm::DIType *Dwarf::vector(const DebugType &described) {
  llvm::DIType *scalar = type(described.element);
  if (described.type->leafCount > 4)
    return maker.createTypedef(arrayOf(scalar, described.type), described.name, nullptr, 0, nullptr);
  const uint64_t bits = bitsOf(debug.type(described.element).type);
  llvm::SmallVector<llvm::Metadata *, 4> components;
  for (unsigned index = 0; index < described.type->leafCount; ++index)
    components.push_back(maker.createMemberType(nullptr, llvm::StringRef("xyzw").substr(index, 1), nullptr, 0,
                                                bits, 0, index * bits, NoFlags, scalar));
  return maker.createStructType(nullptr, described.name, nullptr, 0, bitsOf(described.type), 0, NoFlags,
                                nullptr, maker.getOrCreateArray(components));
}

llvm::DIType *Dwarf::structure(const DebugType &described) {
  llvm::SmallVector<llvm::Metadata *> members;
  for (const ir::DebugMember &member : described.members) {
    const uint64_t offset = layout.getStructLayout(llvm::cast<llvm::StructType>(memoryType(described.type)))
                                ->getElementOffsetInBits(member.index);
    llvm::DIType *memberType = type(member.type);
    if (member.isBase)
      members.push_back(llvm::DIDerivedType::get(builder.getContext(), dwarf::DW_TAG_inheritance, "", nullptr,
                                                 0, nullptr, memberType, uint64_t{0}, 0, offset, std::nullopt,
                                                 std::nullopt, llvm::DINode::FlagPublic));
    else if (member.bitWidth)
      members.push_back(maker.createBitFieldMemberType(
          nullptr, member.name, fileOf(member.loc), member.loc.line, member.bitWidth,
          offset + member.bitOffset, offset, NoFlags, memberType));
    else
      members.push_back(maker.createMemberType(nullptr, member.name, fileOf(member.loc), member.loc.line,
                                               bitsOf(described.type->part(member.index)), 0, offset, NoFlags,
                                               memberType));
  }
  return maker.createStructType(nullptr, described.name, fileOf(described.loc), described.loc.line,
                                bitsOf(described.type), 0, NoFlags, nullptr, maker.getOrCreateArray(members));
}

llvm::DIType *Dwarf::enumeration(const DebugType &described) {
  llvm::SmallVector<llvm::Metadata *> enumerators;
  for (const ir::DebugEnumerator &each : described.enumerators)
    enumerators.push_back(maker.createEnumerator(each.name, each.bits, !described.type->isSigned()));
  return maker.createEnumerationType(nullptr, described.name, fileOf(described.loc), described.loc.line,
                                     bitsOf(described.type), 0, maker.getOrCreateArray(enumerators),
                                     type(described.element));
}

llvm::DIType *Dwarf::describe(const DebugType &described) {
  const ir::Type *shape = described.type;
  switch (described.kind) {
  case DebugTypeKind::Scalar:
    return maker.createBasicType(described.name, bitsOf(shape),
                                 shape->isBool()     ? dwarf::DW_ATE_boolean
                                 : shape->isFloat()  ? dwarf::DW_ATE_float
                                 : shape->isSigned() ? dwarf::DW_ATE_signed
                                                     : dwarf::DW_ATE_unsigned);
  case DebugTypeKind::Vector: return vector(described);
  case DebugTypeKind::Matrix: {
    llvm::DIType *scalar = type(described.element);
    llvm::DIType *row = shape->element->isVector() ? arrayOf(scalar, shape->element) : scalar;
    return maker.createTypedef(arrayOf(row, shape), described.name, nullptr, 0, nullptr);
  }
  case DebugTypeKind::Array: return arrayOf(type(described.element), shape);
  case DebugTypeKind::Enum: return enumeration(described);
  case DebugTypeKind::Alias:
    return maker.createTypedef(type(described.element), described.name, fileOf(described.loc),
                               described.loc.line, nullptr);
  case DebugTypeKind::Const:
    return maker.createQualifiedType(dwarf::DW_TAG_const_type, type(described.element));
  case DebugTypeKind::Struct:
  case DebugTypeKind::Object: break;
  }
  return structure(described);
}

llvm::DIType *Dwarf::type(DebugId id) {
  if (id && !types[id - 1])
    types[id - 1] = describe(debug.type(id));
  return id ? types[id - 1] : nullptr;
}

// Scopes.

llvm::DILocalScope *Dwarf::block(DebugId id) {
  if (llvm::DILocalScope *known = blocks.lookup(id))
    return known;
  const ir::DebugBlock &described = debug.block(id);
  llvm::DIFile *file = fileOf(described.loc);
  llvm::DILocalScope *made = nullptr;
  if (described.parent) {
    made = maker.createLexicalBlock(block(described.parent), file, described.loc.line, described.loc.column);
  } else {
    llvm::SmallVector<llvm::Metadata *> signature{type(described.result)};
    for (DebugId parameter : described.parameters)
      signature.push_back(type(parameter));
    made = maker.createFunction(file, described.name, "", file, described.loc.line,
                                maker.createSubroutineType(maker.getOrCreateTypeArray(signature)),
                                described.bodyLine, llvm::DINode::FlagPrototyped,
                                llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagLocalToUnit);
  }
  return blocks[id] = made;
}

llvm::DILocation *Dwarf::location(ir::SourceLoc loc) {
  llvm::DILocalScope *scope = subprogram;
  llvm::DILocation *call = nullptr;
  if (loc.scope && functionScope) {
    const ir::DebugScope &described = debug.scope(loc.scope);
    scope = block(described.block);
    if (const ir::SourceLoc at = described.inlinedAt; at.scope) {
      const std::pair<DebugId, uint64_t> key{at.scope, uint64_t{at.line} << 16 | at.column};
      if (!calls.contains(key)) {
        llvm::DILocation *made = location(at);
        calls[key] = made;
      }
      call = calls[key];
    }
  }
  if (loc.isKnown() && fileOf(loc) != scope->getFile())
    scope = maker.createLexicalBlockFile(scope, fileOf(loc));
  return llvm::DILocation::get(builder.getContext(), loc.line, loc.column, scope, call);
}

void Dwarf::setLocation(ir::SourceLoc loc) { builder.SetCurrentDebugLocation(location(loc)); }

void Dwarf::beginFunction(llvm::Function &function, const ir::Function &original) {
  blocks.clear();
  variables.clear();
  calls.clear();
  moving.clear();
  functionScope = original.loc.scope;
  llvm::DIFile *file = fileOf(original.loc);
  // A stored module may have lines alone.
  subprogram = functionScope
                   ? block(debug.scope(functionScope).block)->getSubprogram()
                   : maker.createFunction(file, original.name, "", file, original.loc.line,
                                          maker.createSubroutineType(maker.getOrCreateTypeArray({})),
                                          original.loc.line, NoFlags, llvm::DISubprogram::SPFlagDefinition);
  function.setSubprogram(subprogram);
  llvm::DenseMap<std::pair<uint64_t, uint32_t>, std::pair<const ir::Value *, uint32_t>> homes;
  ir::forEachInstruction(original.body, [&](const ir::Value *instruction) {
    for (const DebugRecord &record : debug.before(*instruction)) {
      const std::pair<const ir::Value *, uint32_t> home{record.value, record.sourceLeaf};
      if (!record.isUnset &&
          (!record.isInMemory() || !record.value->is(ir::Op::Var) ||
           homes.try_emplace({record.instance(), record.firstLeaf}, home).first->second != home))
        moving.insert(record.instance());
    }
  });
}

// Variables.

llvm::DILocalVariable *Dwarf::variable(DebugId id) {
  if (llvm::DILocalVariable *known = variables.lookup(id))
    return known;
  const ir::DebugVariable &described = debug.variable(id);
  llvm::DILocalScope *scope = described.block ? block(described.block) : subprogram;
  llvm::DIFile *file = fileOf(described.loc);
  llvm::DIType *own = type(described.type);
  return variables[id] =
             described.parameter
                 ? maker.createParameterVariable(scope, described.name, described.parameter, file,
                                                 described.loc.line, own, true)
                 : maker.createAutoVariable(scope, described.name, file, described.loc.line, own, true);
}

llvm::DILocation *Dwarf::locationOf(const DebugRecord &record) {
  return location({.scope = record.scope ? record.scope : functionScope});
}

llvm::DIExpression *Dwarf::fragment(const DebugRecord &record, llvm::SmallVector<uint64_t, 6> steps,
                                    const ir::Type *part) {
  const ir::Type *whole = debug.typeOf(record);
  if (bitsOf(part) < bitsOf(whole))
    steps.append({dwarf::DW_OP_LLVM_fragment, bitOffsetOf(whole, record.firstLeaf), bitsOf(part)});
  return maker.createExpression(steps);
}

void Dwarf::describeMemory(const DebugRecord &record, llvm::Value *address, bool isIndirect) {
  const bool isFixed = !moving.contains(record.instance());
  for (const ir::TypePart &part :
       ir::partsCovering(debug.typeOf(record), record.firstLeaf, record.leafCount)) {
    const DebugRecord piece = partOf(record, part.firstLeaf, part.type->leafCount);
    llvm::SmallVector<uint64_t, 6> steps;
    if (isIndirect)
      steps.push_back(dwarf::DW_OP_deref);
    if (const uint64_t offset = bitOffsetOf(record.value->type->element, piece.sourceLeaf))
      steps.append({dwarf::DW_OP_plus_uconst, offset / 8});
    if (!isFixed)
      steps.push_back(dwarf::DW_OP_deref);
    llvm::DIExpression *expression = fragment(piece, steps, part.type);
    if (isFixed)
      maker.insertDeclare(address, variable(record.variable), expression, locationOf(record),
                          builder.GetInsertBlock());
    else
      maker.insertDbgValueIntrinsic(address, variable(record.variable), expression, locationOf(record),
                                    builder.GetInsertBlock()->end());
  }
}

void Dwarf::describe(const DebugRecord &record, llvm::ArrayRef<llvm::Value *> leaves) {
  if (!functionScope)
    return;
  llvm::DILocalVariable *described = variable(record.variable);
  // LLVM's optimiser drops the stores that no code reads, which leaves memory that shows wrong values.
  if (record.isInMemory() && !leaves.empty() && !isOptimized)
    return describeMemory(record, leaves[0], false);
  if (!moving.contains(record.instance()))
    return;
  const ir::Type *whole = debug.typeOf(record);
  auto say = [&](llvm::Value *value, uint64_t firstLeaf, const ir::Type *part) {
    maker.insertDbgValueIntrinsic(value, described,
                                  fragment(partOf(record, firstLeaf, part->leafCount), {}, part),
                                  locationOf(record), builder.GetInsertBlock()->end());
  };
  if (leaves.empty() || record.isInMemory() || record.value->type->hasHandles) {
    for (const ir::TypePart &part : ir::partsCovering(whole, record.firstLeaf, record.leafCount))
      say(llvm::PoisonValue::get(builder.getInt32Ty()), part.firstLeaf, part.type);
    return;
  }
  for (uint32_t leaf = 0; leaf < record.leafCount; ++leaf)
    say(leaves[record.sourceLeaf + leaf], record.firstLeaf + leaf,
        ir::leafType(whole, record.firstLeaf + leaf));
}

void Dwarf::describeGlobal(const DebugRecord &record, llvm::AllocaInst *pointer) {
  if (functionScope)
    describeMemory(record, pointer, true);
}

} // namespace hlslc::native
