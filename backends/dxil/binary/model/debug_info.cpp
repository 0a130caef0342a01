#include "backends/dxil/binary/model/debug_info.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/LLVMBitCodes.h>

namespace hlslc::dxil {

namespace {

/// The node's name, then its fields: `@` marks a reference, `!` a required one and `-` a signed number.
llvm::StringRef layoutOf(uint32_t code) {
  using namespace llvm::bitc;
  switch (code) {
  case METADATA_LOCATION: return "DILocation line column !scope @inlinedAt";
  case METADATA_SUBRANGE: return "DISubrange count -lowerBound";
  case METADATA_ENUMERATOR: return "DIEnumerator -value @name";
  case METADATA_BASIC_TYPE: return "DIBasicType tag @name size align encoding";
  case METADATA_FILE: return "DIFile @filename @directory";
  case METADATA_DERIVED_TYPE:
    return "DIDerivedType tag @name @file line @scope @baseType size align offset flags @extraData";
  case METADATA_COMPOSITE_TYPE:
    return "DICompositeType tag @name @file line @scope @baseType size align offset flags @elements "
           "runtimeLang @vtableHolder @templateParams @identifier";
  case METADATA_SUBROUTINE_TYPE: return "DISubroutineType flags @types";
  case METADATA_COMPILE_UNIT:
    return "DICompileUnit language @file @producer isOptimized @flags runtimeVersion @splitDebugFilename "
           "emissionKind @enums @retainedTypes @subprograms @globals @imports dwoId";
  case METADATA_SUBPROGRAM:
    return "DISubprogram @scope @name @linkageName @file line @type isLocal isDefinition scopeLine "
           "@containingType virtuality virtualIndex flags isOptimized @function @templateParams @declaration "
           "@variables";
  case METADATA_LEXICAL_BLOCK: return "DILexicalBlock @scope @file line column";
  case METADATA_LEXICAL_BLOCK_FILE: return "DILexicalBlockFile @scope @file discriminator";
  case METADATA_NAMESPACE: return "DINamespace @scope @file @name line";
  case METADATA_TEMPLATE_TYPE: return "DITemplateTypeParameter @name @type";
  case METADATA_TEMPLATE_VALUE: return "DITemplateValueParameter tag @name @type @value";
  case METADATA_GLOBAL_VAR:
    return "DIGlobalVariable @scope @name @linkageName @file line @type isLocal isDefinition @variable "
           "@declaration";
  case METADATA_LOCAL_VAR: return "DILocalVariable tag @scope @name @file line @type arg flags";
  case METADATA_EXPRESSION: return "DIExpression";
  case METADATA_IMPORTED_ENTITY: return "DIImportedEntity tag @scope @entity line @name";
  default: return "";
  }
}

bool isDebugIntrinsic(const Function *function) {
  return function && function->name.starts_with("llvm.dbg.");
}

} // namespace

std::optional<DebugRecord> describeDebugRecord(uint32_t code) {
  auto [name, fields] = layoutOf(code).split(' ');
  if (name.empty())
    return std::nullopt;
  DebugRecord record{name};
  if (fields.empty())
    return record;
  for (llvm::StringRef field : llvm::split(fields, ' '))
    record.fields.push_back(
        {field.ltrim("@!-"), field[0] == '@' || field[0] == '!', field[0] == '!', field[0] == '-'});
  return record;
}

bool hasDebugInfo(const Module &module) { return module.findNamedMetadata("llvm.dbg.cu") != nullptr; }

void stripDebugInfo(Module &module) {
  llvm::erase_if(module.namedMetadata, [](const NamedMetadata &entry) {
    // DXIL has no module flags but the versions of the debug information.
    return entry.name.starts_with("llvm.dbg.") || entry.name.starts_with("dx.source.") ||
           entry.name == "dx.binding.table" || entry.name == "llvm.module.flags";
  });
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
