#include "backends/dxil/binary/listing/debug_words.h"
#include "backends/dxil/binary/listing/listing.h"
#include "backends/dxil/binary/listing/spellings.h"
#include "backends/dxil/binary/model/debug_info.h"
#include "backends/dxil/binary/model/numbering.h"
#include "backends/dxil/binary/model/operations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <cmath>
#include <fmt/core.h>

namespace hlslc::dxil {

namespace {

std::string inQuotes(llvm::StringRef text) {
  std::string result = "\"";
  for (char c : text)
    result += llvm::isPrint(c) && c != '\\' && c != '"' ? std::string(1, c)
                                                        : "\\" + llvm::toHex(llvm::StringRef(&c, 1));
  return result + '"';
}

std::string identifier(llvm::StringRef name) {
  bool isPlain = !name.empty() && !llvm::isDigit(name[0]) && llvm::all_of(name, [](char c) {
    return llvm::isAlnum(c) || c == '.' || c == '_' || c == '-';
  });
  return isPlain ? name.str() : inQuotes(name);
}

/// Each attribute is followed by a space.
std::string attributeText(const Function &function, uint32_t slot) {
  std::string text;
  for (const Attribute &attribute : function.attributes) {
    if (attribute.slot != slot)
      continue;
    if (attribute.kind == AttributeKind::String)
      text += inQuotes(attribute.key) + (attribute.value.empty() ? "" : "=" + inQuotes(attribute.value));
    text += attributeName(attribute.kind);
    if (attribute.number)
      text += attribute.kind == AttributeKind::Alignment ? fmt::format(" {}", attribute.number)
                                                         : fmt::format("({})", attribute.number);
    text += ' ';
  }
  return text;
}

/// Decimal if that is exact, and otherwise the bits of the value as a double.
std::string floatText(const Constant &constant) {
  if (constant.type->kind == TypeKind::Half)
    return fmt::format("0xH{:04X}", constant.bits);
  double value = constant.type->bits == 64 ? std::bit_cast<double>(constant.bits)
                                           : std::bit_cast<float>(uint32_t(constant.bits));
  std::string decimal = fmt::format("{:e}", value);
  double parsed = 0;
  if (std::isfinite(value) && !llvm::StringRef(decimal).getAsDouble(parsed) && parsed == value)
    return decimal;
  return fmt::format("0x{:X}", std::bit_cast<uint64_t>(value));
}

class Printer {
public:
  Printer(const Module &module, llvm::raw_ostream &out)
      : module(module), out(out), valueSlots(module.valueCount()), blockSlots(module.blockCount()),
        metadataSlots(module.metadataCount()) {}

  void print() {
    out << "target datalayout = \"" << dataLayout(module.native16Bit) << "\"\ntarget triple = \""
        << TargetTriple << "\"\n\n";
    for (const NamedMetadata &entry : module.namedMetadata)
      for (const Metadata *node : entry.operands)
        slotOf(node);
    uint32_t unnamed = 0;
    for (const GlobalVariable *variable : module.globals)
      valueSlots[variable->id] = variable->name.empty() ? unnamed++ : 0;
    for (const Function *item : module.functions)
      valueSlots[item->id] = item->name.empty() ? unnamed++ : 0;
    Numbering reached(module, Bodies::Write);
    for (const Type *item : reached.types)
      if (!item->name.empty())
        structDefinition(*item);
    if (!module.globals.empty())
      out << '\n';
    for (const GlobalVariable *variable : module.globals)
      global(*variable);
    for (const Function *item : module.functions)
      function(*item);
    out << '\n';
    for (auto [index, text] : llvm::enumerate(attributeGroups))
      out << "attributes #" << index << " = { " << text << "}\n";
    allMetadata();
  }

private:
  template <typename Range, typename Print>
  void list(const Range &items, Print print) {
    llvm::interleaveComma(items, out, print);
  }

  void structBody(const Type &item) {
    out << (item.isPacked ? "<{" : "{") << (item.members.empty() ? "" : " ");
    list(item.members, [&](const Type *member) { type(member); });
    out << (item.members.empty() ? "" : " ") << (item.isPacked ? "}>" : "}");
  }

  void structDefinition(const Type &item) {
    out << '%' << identifier(item.name) << " = type ";
    if (item.isOpaque)
      out << "opaque";
    else
      structBody(item);
    out << '\n';
  }

  void type(const Type *item) {
    switch (item->kind) {
    case TypeKind::Void: out << "void"; return;
    case TypeKind::Half: out << "half"; return;
    case TypeKind::Float: out << "float"; return;
    case TypeKind::Double: out << "double"; return;
    case TypeKind::Label: out << "label"; return;
    case TypeKind::Metadata: out << "metadata"; return;
    case TypeKind::Integer: out << 'i' << item->bits; return;
    case TypeKind::Pointer:
      type(item->element);
      if (item->addressSpace)
        out << " addrspace(" << item->addressSpace << ')';
      out << '*';
      return;
    case TypeKind::Array:
    case TypeKind::Vector:
      out << (item->kind == TypeKind::Array ? '[' : '<') << item->count << " x ";
      type(item->element);
      out << (item->kind == TypeKind::Array ? ']' : '>');
      return;
    case TypeKind::Struct:
      if (item->name.empty())
        return structBody(*item);
      out << '%' << identifier(item->name);
      return;
    case TypeKind::Function:
      type(item->element);
      out << " (";
      list(item->members, [&](const Type *parameter) { type(parameter); });
      out << ')';
      return;
    }
  }

  void typedList(llvm::ArrayRef<Value *> items) {
    list(items, [&](const Value *item) { typed(item); });
  }

  void typed(const Value *item) {
    type(item->type);
    out << ' ';
    value(item);
  }

  void flags(uint16_t bits) {
    for (auto [bit, name] : llvm::enumerate(FlagNames))
      if (bits >> bit & 1)
        out << ' ' << name;
  }

  /// The operands of a cast or a getelementptr, which may be a constant or an instruction.
  void conversion(Opcode opcode, llvm::ArrayRef<Value *> operands, const Type *result) {
    if (opcode == Opcode::GetElementPtr) {
      type(operands[0]->type->element);
      out << ", ";
    }
    typedList(operands);
    if (isCast(opcode)) {
      out << " to ";
      type(result);
    }
  }

  void composite(const Constant &constant) {
    if (constant.kind == ValueKind::Expression) {
      out << OpcodeNames[size_t(constant.opcode)];
      flags(constant.flags);
      out << " (";
      conversion(constant.opcode, constant.operands, constant.type);
      out << ')';
      return;
    }
    const Type &whole = *constant.type;
    out << (whole.kind == TypeKind::Array    ? "["
            : whole.kind == TypeKind::Vector ? "<"
            : whole.isPacked                 ? "<{ "
                                             : "{ ");
    typedList(constant.operands);
    out << (whole.kind == TypeKind::Array    ? "]"
            : whole.kind == TypeKind::Vector ? ">"
            : whole.isPacked                 ? " }>"
                                             : " }");
  }

  void name(char sigil, llvm::StringRef text, uint32_t slot) {
    if (text.empty())
      out << sigil << slot;
    else
      out << sigil << identifier(text);
  }

  void value(const Value *item) {
    const auto *constant = item->as<Constant>();
    switch (item->kind) {
    case ValueKind::Undef: out << "undef"; return;
    case ValueKind::Null: out << (item->type->isPointer() ? "null" : "zeroinitializer"); return;
    case ValueKind::Integer:
      if (item->type->bits == 1)
        out << (constant->bits ? "true" : "false");
      else
        out << constant->signedValue();
      return;
    case ValueKind::Float: out << floatText(*constant); return;
    case ValueKind::Aggregate:
    case ValueKind::Expression: return composite(*constant);
    case ValueKind::GlobalVariable:
    case ValueKind::Function: return name('@', item->name, valueSlots[item->id]);
    case ValueKind::Argument:
      if (const Metadata *wrapped = item->as<Argument>()->metadata)
        return reference(wrapped);
      [[fallthrough]];
    case ValueKind::Instruction: return name('%', item->name, valueSlots[item->id]);
    }
  }

  void label(const Block *block, llvm::StringRef prefix = "label ") {
    out << prefix;
    name('%', block->name, blockSlots[block->id]);
  }

  void global(const GlobalVariable &variable) {
    value(&variable);
    out << " = "
        << (variable.initializer || variable.linkage != Linkage::External ? linkagePrefix(variable.linkage)
                                                                          : "external ")
        << (variable.hasUnnamedAddress ? "unnamed_addr " : "");
    if (variable.type->addressSpace)
      out << "addrspace(" << variable.type->addressSpace << ") ";
    out << (variable.isConstantData ? "constant " : "global ");
    if (variable.initializer)
      typed(variable.initializer);
    else
      type(variable.type->element);
    if (variable.alignment)
      out << ", align " << variable.alignment;
    out << '\n';
  }

  void controlOperands(const Instruction &item) {
    llvm::ArrayRef<Value *> operands = item.operands;
    if (item.opcode == Opcode::Call) {
      type(item.type);
      out << ' ';
      value(item.callee);
      out << '(';
      typedList(operands);
      out << ')';
    } else if (item.opcode == Opcode::Phi) {
      type(item.type);
      for (auto [index, operand] : llvm::enumerate(operands)) {
        out << (index ? ", [ " : " [ ");
        value(operand);
        label(item.blocks[index], ", ");
        out << " ]";
      }
    } else if (item.opcode == Opcode::Switch) {
      typed(operands[0]);
      label(item.blocks[0], ", label ");
      out << " [";
      for (size_t i = 1; i < operands.size(); ++i) {
        out << "\n    ";
        typed(operands[i]);
        label(item.blocks[i], ", label ");
      }
      out << "\n  ]";
    } else if (item.opcode == Opcode::Ret && operands.empty()) {
      out << "void";
    } else {
      typedList(operands);
      for (auto [index, block] : llvm::enumerate(item.blocks))
        label(block, index || !operands.empty() ? ", label " : "label ");
    }
  }

  void operandsOf(const Instruction &item) {
    Opcode opcode = item.opcode;
    if (opcode >= Opcode::Call)
      return controlOperands(item);
    if (opcode == Opcode::ICmp || opcode == Opcode::FCmp)
      out << (opcode == Opcode::FCmp ? FloatPredicates[item.immediate]
                                     : IntegerPredicates[item.immediate - uint32_t(Predicate::Eq)])
          << ' ';
    if (isBinary(opcode) || opcode == Opcode::ICmp || opcode == Opcode::FCmp) {
      typed(item.operands[0]);
      out << ", ";
      return value(item.operands[1]);
    }
    if (opcode == Opcode::Alloca || opcode == Opcode::Load) {
      type(opcode == Opcode::Load ? item.type : item.type->element);
      if (opcode == Opcode::Alloca && item.operands[0]->kind == ValueKind::Integer &&
          item.operands[0]->as<Constant>()->bits == 1)
        return;
      out << ", ";
    }
    if (opcode == Opcode::AtomicRmw)
      out << AtomicNames[item.immediate] << ' ';
    conversion(opcode, item.operands, item.type);
    for (uint32_t index : item.indices)
      out << ", " << index;
    out << (opcode == Opcode::AtomicRmw ? " seq_cst" : opcode == Opcode::CmpXchg ? " seq_cst seq_cst" : "");
  }

  void instruction(const Instruction &item) {
    out << "  ";
    if (!item.type->isVoid()) {
      value(&item);
      out << " = ";
    }
    out << (item.flags & TailCall ? "tail " : "") << OpcodeNames[size_t(item.opcode)];
    flags(item.flags & FastMath ? FastMath : item.flags);
    out << (item.opcode == Opcode::Unreachable ? "" : " ");
    operandsOf(item);
    if (item.alignment)
      out << ", align " << item.alignment;
    if (const DebugLocation *at = item.location; at && at->scope) {
      out << ", !dbg !DILocation(line: " << at->line << ", column: " << at->column << ", scope: !"
          << slotOf(at->scope);
      if (at->inlinedAt)
        out << ", inlinedAt: !" << slotOf(at->inlinedAt);
      out << ')';
    }
    for (const Attachment *attachment = item.attachments; attachment; attachment = attachment->next)
      out << ", !" << identifier(module.metadataKinds[attachment->kind]) << " !" << slotOf(attachment->node);
    if (std::optional<Op> op = operationOf(item); op && findOpInfo(uint32_t(*op)))
      out << "  ; " << opInfo(*op).name;
    else if (isDebugIntrinsic(item.callee) && item.operands.size() >= 3)
      if (const auto *variable = item.operands.end()[-2]->as<Argument>())
        out << "  ; " << identifier(debugName(variable->metadata));
    out << '\n';
  }

  void numberLocals(const Function &item) {
    uint32_t next = 0;
    for (const Argument *argument : item.arguments)
      valueSlots[argument->id] = argument->name.empty() ? next++ : 0;
    for (const Block *block : item.blocks) {
      blockSlots[block->id] = block->name.empty() ? next++ : 0;
      for (const Instruction *local : block->instructions)
        valueSlots[local->id] = local->name.empty() && !local->type->isVoid() ? next++ : 0;
    }
  }

  void function(const Function &item) {
    numberLocals(item);
    out << (item.isDeclaration() ? "\ndeclare " : "\ndefine ") << linkagePrefix(item.linkage)
        << attributeText(item, Attribute::OnResult);
    type(item.signature->element);
    out << ' ';
    value(&item);
    out << '(';
    list(item.arguments, [&](const Argument *argument) {
      type(argument->type);
      out << llvm::StringRef(" " + attributeText(item, argument->index + 1)).drop_back();
      if (!argument->name.empty())
        out << " %" << identifier(argument->name);
    });
    out << ')';
    if (std::string text = attributeText(item, Attribute::OnFunction); !text.empty()) {
      size_t group = llvm::find(attributeGroups, text) - attributeGroups.begin();
      if (group == attributeGroups.size())
        attributeGroups.push_back(text);
      out << " #" << group;
    }
    if (item.alignment)
      out << " align " << item.alignment;
    out << (item.isDeclaration() ? "\n" : " {\n");
    for (const Block *block : item.blocks) {
      if (!block->name.empty())
        out << (block == item.blocks[0] ? "" : "\n") << identifier(block->name) << ":\n";
      else if (block != item.blocks[0])
        out << "\n; <label>:" << blockSlots[block->id] << '\n';
      for (const Instruction *local : block->instructions)
        instruction(*local);
    }
    out << (item.isDeclaration() ? "" : "}\n");
  }

  /// Numbers a node, and those under it, in the order that they are first met.
  uint32_t slotOf(const Metadata *root) {
    llvm::SmallVector<const Metadata *, 16> stack{root};
    while (!stack.empty()) {
      const Metadata *node = stack.pop_back_val();
      if (!node || node->kind < MetadataKind::Node || metadataSlots[node->id])
        continue;
      nodes.push_back(node);
      metadataSlots[node->id] = nodes.size();
      stack.append(node->operands.rbegin(), node->operands.rend());
    }
    return metadataSlots[root->id] - 1;
  }

  void reference(const Metadata *item) {
    if (!item)
      out << "null";
    else if (item->kind == MetadataKind::String)
      out << '!' << inQuotes(item->string);
    else if (item->kind == MetadataKind::Value)
      typed(item->value);
    else
      out << '!' << slotOf(item);
  }

  void debugItem(const DebugField &field, uint64_t number, const Metadata *target) {
    out << field.name << ": ";
    if (target && target->kind == MetadataKind::String)
      out << inQuotes(target->string);
    else if (!target && field.isReference &&
             llvm::is_contained({"name", "filename", "directory"}, field.name))
      out << "\"\"";
    else if (field.isReference)
      reference(target);
    else
      out << debugNumberText(field, number);
  }

  void debugNode(const Metadata &node) {
    const DebugRecord &layout = *describeDebugRecord(node.debugCode);
    llvm::ListSeparator comma;
    out << '!' << layout.name << '(';
    for (auto [index, number] : llvm::enumerate(node.debugFields)) {
      if (layout.fields.empty()) {
        out << comma << (index == 0 ? debugNumberText(DebugOperation, number) : std::to_string(number));
      } else if (const DebugField &field = layout.fields[index];
                 field.isAlwaysListed ||
                 (field.isReference ? node.operands[index] != nullptr : number != 0)) {
        out << comma;
        debugItem(field, number, node.operands[index]);
      }
    }
    out << ')';
  }

  void allMetadata() {
    out << '\n';
    for (const NamedMetadata &entry : module.namedMetadata) {
      out << '!' << identifier(entry.name) << " = !{";
      list(entry.operands, [&](const Metadata *node) { reference(node); });
      out << "}\n";
    }
    out << '\n';
    for (auto [slot, node] : llvm::enumerate(nodes)) {
      out << '!' << slot << (node->isDistinct ? " = distinct " : " = ");
      if (node->kind == MetadataKind::DebugInfo) {
        debugNode(*node);
      } else {
        out << "!{";
        list(node->operands, [&](const Metadata *operand) { reference(operand); });
        out << '}';
      }
      out << '\n';
    }
  }

  const Module &module;
  llvm::raw_ostream &out;
  std::vector<uint32_t> valueSlots, blockSlots, metadataSlots;
  std::vector<const Metadata *> nodes;
  std::vector<std::string> attributeGroups;
};

} // namespace

void printModule(const Module &module, llvm::raw_ostream &out) { Printer(module, out).print(); }

} // namespace hlslc::dxil
