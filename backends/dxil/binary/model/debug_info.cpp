#include "backends/dxil/binary/model/debug_info.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace hlslc::dxil {

namespace {

/// The node's name, then its fields: `@` marks a reference, `!` a required one and `-` a signed number.
/// LLVM's parser needs those that end in `*`, or has another default for them than 0.
llvm::StringRef layoutOf(DebugKind kind) {
  using enum DebugKind;
  switch (kind) {
  case Location: return "DILocation line* column !scope* @inlinedAt";
  case Subrange: return "DISubrange count* -lowerBound";
  case Enumerator: return "DIEnumerator -value* @name*";
  case BasicType: return "DIBasicType tag @name size align encoding";
  case File: return "DIFile @filename* @directory*";
  case DerivedType:
    return "DIDerivedType tag* @name @file line @scope @baseType* size align offset flags @extraData";
  case CompositeType:
    return "DICompositeType tag* @name @file line @scope @baseType size align offset flags @elements "
           "runtimeLang @vtableHolder @templateParams @identifier";
  case SubroutineType: return "DISubroutineType flags @types*";
  case CompileUnit:
    return "DICompileUnit language* @file* @producer isOptimized @flags runtimeVersion @splitDebugFilename "
           "emissionKind @enums @retainedTypes @subprograms @globals @imports dwoId";
  case Subprogram:
    return "DISubprogram @scope @name @linkageName @file line @type isLocal isDefinition* scopeLine "
           "@containingType virtuality virtualIndex flags isOptimized @function @templateParams @declaration "
           "@variables";
  case LexicalBlock: return "DILexicalBlock @scope* @file line column";
  case LexicalBlockFile: return "DILexicalBlockFile @scope* @file discriminator*";
  case Namespace: return "DINamespace @scope* @file @name line";
  case TemplateType: return "DITemplateTypeParameter @name @type*";
  case TemplateValue: return "DITemplateValueParameter tag @name @type @value*";
  case GlobalVariable:
    return "DIGlobalVariable @scope @name* @linkageName @file line @type isLocal isDefinition* @variable "
           "@declaration";
  case LocalVariable: return "DILocalVariable tag* @scope* @name @file line @type arg flags";
  case Expression: return "DIExpression";
  case ImportedEntity: return "DIImportedEntity tag* @scope* @entity line @name";
  }
  return "";
}

std::array<DebugRecord, DebugCodeCount> describeAllRecords() {
  std::array<DebugRecord, DebugCodeCount> records;
  for (auto [code, record] : llvm::enumerate(records)) {
    auto [name, fields] = layoutOf(DebugKind(code)).split(' ');
    record.name = name;
    if (!fields.empty())
      for (llvm::StringRef field : llvm::split(fields, ' '))
        record.fields.push_back({field.trim("@!-*"), field[0] == '@' || field[0] == '!', field[0] == '!',
                                 field[0] == '-', field.back() == '*'});
  }
  return records;
}

} // namespace

const DebugRecord *describeDebugRecord(uint32_t code) {
  static const std::array<DebugRecord, DebugCodeCount> records = describeAllRecords();
  return code < records.size() && !records[code].name.empty() ? &records[code] : nullptr;
}

Metadata *createDebugNode(Module &module, DebugKind kind, llvm::ArrayRef<DebugItem> fields) {
  size_t count = std::max(fields.size(), describeDebugRecord(uint32_t(kind))->fields.size());
  llvm::SmallVector<uint64_t, 20> numbers(count);
  llvm::SmallVector<Metadata *, 20> references(count);
  for (auto [index, field] : llvm::enumerate(fields)) {
    numbers[index] = field.number;
    references[index] = field.reference;
  }
  Metadata *node = module.distinctNode(references);
  node->kind = MetadataKind::DebugInfo;
  node->isDistinct = false;
  node->debugCode = uint32_t(kind);
  node->debugFields = module.save(llvm::ArrayRef(numbers));
  return node;
}

DebugItem debugField(const Metadata *node, llvm::StringRef name) {
  if (node && node->kind == MetadataKind::DebugInfo)
    for (auto [index, field] : llvm::enumerate(describeDebugRecord(node->debugCode)->fields))
      if (field.name == name)
        return field.isReference ? DebugItem(node->operands[index]) : DebugItem(node->debugFields[index]);
  return {};
}

llvm::StringRef debugName(const Metadata *node) {
  const Metadata *name = debugField(node, "name").reference;
  return name ? name->string : "";
}

bool hasDebugInfo(const Module &module) { return module.findNamedMetadata("llvm.dbg.cu") != nullptr; }

void stripDebugInfo(Module &module) {
  llvm::erase_if(module.namedMetadata, [](const NamedMetadata &entry) {
    // DXIL has no module flags but the versions of the debug information.
    return entry.name.starts_with("llvm.dbg.") || entry.name.starts_with("dx.source.") ||
           entry.name == "dx.binding.table" || entry.name == "llvm.module.flags";
  });
  // The kinds are known by their positions, so only the last can go.
  if (module.metadataKinds.back() == VariableLayoutKind)
    module.metadataKinds.pop_back();
  for (Function *function : module.functions)
    for (Block *block : function->blocks) {
      block->name = {};
      llvm::erase_if(block->instructions, [](const Instruction *instruction) {
        return isDebugIntrinsic(instruction->callee) && instruction->type->isVoid();
      });
      for (Instruction *instruction : block->instructions) {
        instruction->name = {};
        instruction->location = nullptr;
      }
    }
}

} // namespace hlslc::dxil
