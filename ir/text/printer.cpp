#include "ir/text/fields.h"
#include "ir/text/text.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/raw_ostream.h>

#include <charconv>
#include <cmath>

namespace hlslc::ir {
namespace {

using namespace text;
using llvm::StringRef;

/// Deeper regions are indented no further, so that the text grows no faster than the module.
constexpr unsigned MaxIndent = 32;

template <class T>
bool isDefault(const std::vector<T> &list, const std::vector<T> &) {
  return list.empty();
}

bool isDefault(const DebugRecords &list, const DebugRecords &) { return list.empty(); }

/// The kind of a root parameter is always written.
bool isDefault(const decltype(RootParameter::contents) &, const decltype(RootParameter::contents) &) {
  return false;
}

bool isDefault(float value, float fallback) {
  return llvm::bit_cast<uint32_t>(value) == llvm::bit_cast<uint32_t>(fallback);
}

template <class T>
bool isDefault(const T &value, const T &fallback) {
  if constexpr (IsRecord<T>) {
    bool all = true;
    Record<T>::fields(
        [&](StringRef, auto member, auto...) { all &= isDefault(value.*member, fallback.*member); });
    return all;
  } else {
    return value == fallback;
  }
}

template <class T>
constexpr bool isAboutSource(const T &) {
  return std::is_same_v<T, SourceLoc> || std::is_same_v<T, std::vector<SourceFile>>;
}

/// Types, layouts and aggregate constants are declared when first mentioned, ahead of the declaration that
/// mentions them. So labels follow the order of the text, and never an id or an address.
class Printer {
public:
  Printer(const Module &module, TargetOpNamer nameTargetOp, bool omitsSource = false)
      : module(module), nameTargetOp(nameTargetOp), omitsSource(omitsSource), numbers(module.valueCount()) {}

  std::string run() {
    for (const Global *global : module.globals)
      globalLabels.try_emplace(global, uniqueLabel('@', global->name));
    for (const Function *function : module.functions)
      labels.try_emplace(function, uniqueLabel('@', function->name));

    finished = Magic.str() + " " + std::to_string(TextVersion) + "\n\n";
    declareRecord("module ", module);
    for (; globalsInOrder < module.globals.size(); ++globalsInOrder)
      declareGlobal(module.globals[globalsInOrder]);
    if (!omitsSource && !isDefault(module.debug, DebugInfo()))
      declareRecord("debug ", module.debug);
    for (const Function *function : module.functions)
      declare([&] { printFunction(*function); });
    for (const RootSignature &signature : module.rootSignatures)
      declareRecord("root_signature ", signature);
    for (const Subobject &subobject : module.subobjects)
      declareRecord("subobject ", subobject);
    for (const EntryPoint &entry : module.entryPoints)
      declareRecord("entry ", entry);
    finished += "end\n";
    return std::move(finished);
  }

private:
  // Declarations.

  void declare(llvm::function_ref<void()> print) {
    std::string outer = std::exchange(out, {});
    unsigned outerDepth = std::exchange(depth, 0);
    print();
    finished.append(out).push_back('\n');
    out = std::move(outer);
    depth = outerDepth;
  }

  template <class T>
  void declareRecord(StringRef keyword, const T &record) {
    declare([&] {
      out += keyword;
      print(record);
    });
  }

  StringRef uniqueLabel(char sigil, StringRef name) {
    std::string label(1, sigil);
    for (char c : name.take_front(64))
      label += isNameCharacter(c) && c != '.' ? c : '_';
    auto &first = *labelUses.try_emplace(label).first;
    if (unsigned uses = first.second++; uses != 0 || name.empty())
      return labelUses.try_emplace(label + "." + std::to_string(uses)).first->first();
    return first.first();
  }

  /// Prints the label of `entity`, after declaring it as `keyword label <body>` if this is its first mention.
  void mention(const void *entity, StringRef keyword, char sigil, StringRef name,
               llvm::function_ref<void()> body) {
    StringRef label = labels.lookup(entity);
    if (label.empty()) {
      labels[entity] = label = uniqueLabel(sigil, name);
      declare([&] {
        out.append(keyword).append(" ").append(label).append(" ");
        body();
      });
    }
    out += label;
  }

  /// A decoration may name a global before its turn. It is then declared early, with its place in the list.
  void declareGlobal(const Global *global) {
    if (!labels.try_emplace(global, globalLabels.lookup(global)).second)
      return;
    declare([&] {
      out += "global";
      auto position = std::find(module.globals.begin() + globalsInOrder, module.globals.end(), global);
      if (size_t index = position - module.globals.begin(); index != globalsInOrder)
        out += "<" + std::to_string(index) + ">";
      StringRef label = labels[global];
      out.append(" ").append(label).append(": ");
      print(global->type);
      Global defaults;
      defaults.name = nameOfLabel(label.drop_front());
      out += ' ';
      printRecord(*global, defaults);
      printAttributes(global);
    });
  }

  // Field values.

  template <class T>
  void printNumber(T number) {
    char digits[32];
    out.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }

  /// Decimal if that reads back exactly; otherwise the bits.
  template <class T>
  void printFloat(T number, uint64_t bits) {
    if (number == 0 || std::isnormal(number))
      printNumber(number);
    else
      out += "0x" + llvm::utohexstr(bits, true);
  }

  void print(bool value) { out += value ? "true" : "false"; }
  void print(uint8_t number) { printNumber(number); }
  void print(uint32_t number) { printNumber(number); }
  void print(uint64_t number) { printNumber(number); }
  void print(float number) { printFloat(number, llvm::bit_cast<uint32_t>(number)); }
  void print(const std::string &string) { print(StringRef(string)); }
  void print(const Function *function) { out += labels.lookup(function); }

  void print(StringRef string) {
    llvm::raw_string_ostream stream(out);
    stream << '"';
    llvm::printEscapedString(string, stream);
    stream << '"';
  }

  void print(SourceLoc loc) {
    out += '!';
    if (loc.file) {
      printNumber(loc.file);
      out += ':';
    }
    printNumber(loc.line);
    out += ':';
    printNumber(loc.column);
    if (loc.scope) {
      out += " in ";
      printNumber(loc.scope);
    }
  }

  template <IsNamedEnum T>
  void print(T value) {
    out += enumName(value);
  }

  template <class T>
  void print(T value, RootSignatureNames names) {
    const auto number = static_cast<uint32_t>(value);
    if (!std::is_enum_v<T>)
      out += printFlags(names, number);
    else if (std::string_view name = nameOf(names, number); !name.empty())
      out += name;
    else
      printNumber(number);
  }

  template <class T>
  void print(const std::optional<T> &value) {
    print(*value);
  }

  template <class T>
  void print(const std::vector<T> &list) {
    print(llvm::ArrayRef(list));
  }

  void print(const DebugRecords &list) { print(llvm::ArrayRef(list)); }

  template <class T, size_t N>
  void print(const std::array<T, N> &list) {
    print(llvm::ArrayRef(list));
  }

  template <class T>
  void print(llvm::ArrayRef<T> list) {
    const bool oneEachLine = IsRecord<T> && list.size() > 1;
    out += '[';
    depth += oneEachLine;
    for (const T &item : list) {
      if (&item != list.begin())
        out += oneEachLine ? "," : ", ";
      if (oneEachLine)
        newLine();
      print(item);
    }
    depth -= oneEachLine;
    out += ']';
  }

  void print(const decltype(RootParameter::contents) &contents) {
    out.append(listItem(RootParameterKinds, contents.index())).push_back(' ');
    std::visit([this](const auto &record) { print(record); }, contents);
  }

  template <IsRecord T>
  void print(const T &record) {
    printRecord(record, T{});
  }

  template <class T>
  void printRecord(const T &record, const T &defaults) {
    out += '{';
    llvm::ListSeparator comma;
    Record<T>::fields([&](StringRef name, auto member, auto... names) {
      if (isDefault(record.*member, defaults.*member) || (omitsSource && isAboutSource(record.*member)))
        return;
      out.append(StringRef(comma)).append(name).append(" = ");
      print(record.*member, names...);
    });
    out += '}';
  }

  // Types and layouts.

  void print(const Layout *layout) {
    StringRef name =
        layout->structType ? StringRef(layout->structType->structure->name) : enumName(layout->kind);
    mention(layout, "layout", '#', name, [&] { print(*layout); });
  }

  void print(const Type *type) {
    switch (type->kind) {
    case TypeKind::Void: out += "void"; break;
    case TypeKind::Scalar:
    case TypeKind::Vector:
    case TypeKind::Matrix:
      out += ScalarNames[static_cast<unsigned>(type->scalar)];
      if (type->isLongVector())
        out += "x" + std::to_string(type->count);
      else if (!type->isScalar())
        out.append({'x', static_cast<char>('0' + type->count)});
      if (type->isMatrix())
        out.append({'x', static_cast<char>('0' + type->columns())});
      break;
    case TypeKind::Array:
      out += "array<";
      print(type->element);
      out += ", " + std::to_string(type->count) + ">";
      break;
    case TypeKind::RayQuery:
      out += "ray_query<" + std::to_string(type->count) + (type->allowsMicromaps ? ", 1>" : ">");
      break;
    case TypeKind::HitObject: out += "hit_object"; break;
    case TypeKind::Node:
      out.append("node<").append(enumName(type->nodeKind()));
      if (type->element) {
        out += ", ";
        print(type->element);
        out += ", ";
        print(type->layout);
      }
      out += '>';
      break;
    case TypeKind::Ref:
      out += "ref<";
      print(type->element);
      out.append(", ").append(enumName(type->space));
      if (type->layout) {
        out += ", ";
        print(type->layout);
      }
      out += '>';
      break;
    case TypeKind::Struct:
      mention(type, "struct", '$', type->structure->name, [&] { print(*type->structure); });
      break;
    case TypeKind::Resource: {
      const ResourceAttributes &attributes = *type->resource;
      const bool isSampler = attributes.resourceClass == ResourceClass::Sampler;
      mention(type, "resource", '$', isSampler ? "Sampler" : enumName(attributes.dimension),
              [&] { print(attributes); });
      break;
    }
    case TypeKind::Spirv: mention(type, "spirv_type", '$', "Spirv", [&] { print(*type); }); break;
    }
  }

  // Values.

  void printScalar(const Value *constant) {
    const ScalarKind kind = constant->type->scalar;
    if (kind == ScalarKind::Bool)
      print(constant->bits != 0);
    else if (kind == ScalarKind::F64)
      printFloat(constant->floatValue(), constant->bits);
    else if (isFloat(kind))
      printFloat(static_cast<float>(constant->floatValue()), constant->bits);
    else if (isSigned(kind))
      printNumber(constant->intValue());
    else
      printNumber(constant->bits);
  }

  /// A constant's parts in parentheses. Their types follow from the whole's, and are not repeated.
  void printParts(const Value *constant) {
    out += '(';
    if (constant->is(Op::Constant))
      printScalar(constant);
    llvm::ListSeparator comma;
    for (const Value *part : constant->operands) {
      out += comma;
      if (part->is(Op::Undef))
        out += "undef";
      else if (part->is(Op::Constant))
        printScalar(part);
      else if (part->type->isNumeric())
        printParts(part);
      else
        print(part);
    }
    out += ')';
  }

  void printLocal(char sigil, const Value *value, uint32_t &counter) {
    uint32_t &number = numbers[value->id];
    if (number == 0)
      number = ++counter;
    out += sigil;
    printNumber(number - 1);
  }

  void print(const Value *value) {
    const auto printTyped = [&] {
      print(value->type);
      printParts(value);
    };
    if (value->isNone()) {
      out += "none";
    } else if (value->is(Op::Undef)) {
      out += "undef(";
      print(value->type);
      out += ')';
    } else if (const Global *global = value->asGlobal()) {
      if (!globalLabels.contains(global))
        globalLabels[global] = uniqueLabel('@', global->name);
      declareGlobal(global);
      out += labels[global];
    } else if (!value->isConstant()) {
      printLocal('%', value, valueCount);
    } else if (value->type->isAggregate()) {
      mention(value, "constant", '&', "table", printTyped);
    } else if (value->is(Op::Constant) && value->type->isBool()) {
      printScalar(value);
    } else {
      printTyped();
    }
  }

  // Functions.

  void newLine() {
    out += '\n';
    out.append(2 * std::min(depth, MaxIndent), ' ');
  }

  void printAttributes(const Value *value) {
    const size_t start = out.size();
    const auto add = [&](StringRef name) { out.append(out.size() == start ? " [" : ", ").append(name); };
    for (const FlagName &flag : FlagNames)
      if (value->has(flag.flag))
        add(flag.name);
    if (value->is(Op::Target)) {
      add("effect = ");
      print(value->targetEffect);
      add("bits = ");
      print(value->bits);
    }
    if (out.size() != start)
      out += ']';
    if (value->loc != SourceLoc{} && !omitsSource) {
      out += ' ';
      print(value->loc);
    }
  }

  void printDefinition(const Value *value) {
    print(value);
    out += ": ";
    print(value->type);
  }

  /// Parameters or results.
  void printDefinitions(llvm::ArrayRef<Value *> values) {
    llvm::ListSeparator comma;
    for (const Value *value : values) {
      out += comma;
      printDefinition(value);
      printAttributes(value);
    }
  }

  /// The op with what only some ops have: an immediate, a label, a callee, text, or inline SPIR-V.
  void printOp(const Value *inst) {
    out += opInfo(inst->op).name;
    if (inst->is(Op::Target) && nameTargetOp) {
      out.append("<").append(nameTargetOp(*inst)).append(">");
      return;
    }
    const StringRef name = listItem(opInfo(inst->op).immediates, inst->imm);
    const bool alwaysShown = inst->is(Op::Extract) || inst->is(Op::Insert) || inst->is(Op::Member) ||
                             (!name.empty() && !inst->isConstruct());
    if (inst->imm || alwaysShown)
      out.append("<").append(name.empty() ? std::to_string(inst->imm) : name.str()).append(">");

    if (inst->isConstruct() || (hasTarget(inst->op) && inst->target)) {
      out += ' ';
      printLocal('^', inst->isConstruct() ? inst : inst->target, constructCount);
    } else if (inst->is(Op::Call)) {
      out += ' ';
      print(inst->callee);
    } else if (hasText(inst->op) && inst->text && !(omitsSource && inst->is(Op::Var))) {
      out += ' ';
      print(StringRef(inst->text));
    } else if (inst->is(Op::Spirv)) {
      out += ' ';
      print(*inst->spirv);
    }
  }

  void printInstruction(const Value *inst) {
    const Construct *construct = inst->asConstruct();
    if (construct ? !construct->results.empty() : !inst->type->isVoid()) {
      construct ? printDefinitions(construct->results) : printDefinition(inst);
      out += " = ";
    }
    printOp(inst);
    out += '(';
    llvm::ListSeparator comma;
    for (const Value *operand : inst->operands) {
      out += comma;
      print(operand);
    }
    out += ')';
    printAttributes(inst);
    if (!construct)
      return;
    for (auto [index, region] : llvm::enumerate(construct->regions)) {
      out.append(" ").append(regionKeyword(inst->op, index, construct->regions.size()));
      if (!region->cases.empty()) {
        out += ' ';
        print(region->cases);
      }
      if (!region->params.empty())
        printParams(*region);
      printRegion(*region);
    }
  }

  void printParams(const Region &region) {
    out += '(';
    printDefinitions(region.params);
    out += ')';
  }

  void printRegion(const Region &region) {
    out += " {";
    ++depth;
    for (const Value *inst : region) {
      if (omitsSource && inst->is(Op::DebugStep))
        continue;
      for (DebugRecord record : omitsSource ? llvm::ArrayRef<DebugRecord>() : module.debug.before(*inst)) {
        record.value = record.value ? resolved(record.value) : nullptr;
        if (record.value && record.value->isLocal() && numbers[record.value->id] == 0)
          record.value = nullptr;
        newLine();
        out += "record ";
        print(record);
      }
      newLine();
      printInstruction(inst);
    }
    --depth;
    newLine();
    out += '}';
  }

  void printFunction(const Function &function) {
    valueCount = constructCount = 0;
    StringRef label = labels[&function];
    out.append("\nfunction ").append(label);
    printParams(function.body);
    out += ": ";
    print(function.returnType);
    Function defaults;
    defaults.name = nameOfLabel(label.drop_front());
    out += ' ';
    printRecord(function, defaults);
    out += " body";
    printRegion(function.body);
    out += '\n';
  }

  const Module &module;
  const TargetOpNamer nameTargetOp;
  const bool omitsSource;
  /// Whole declarations, and the one that is being printed.
  std::string finished, out;
  unsigned depth = 0;

  llvm::StringMap<unsigned> labelUses;
  /// Of all that has been declared, and of functions.
  llvm::DenseMap<const void *, StringRef> labels;
  llvm::DenseMap<const Global *, StringRef> globalLabels;
  size_t globalsInOrder = 0;
  /// By Value::id: one more than the value's or construct's number in its function.
  std::vector<uint32_t> numbers;
  uint32_t valueCount = 0, constructCount = 0;
};

} // namespace

std::string printModule(const Module &module, TargetOpNamer nameTargetOp) {
  return Printer(module, nameTargetOp).run();
}

std::string printWithoutSource(const Module &module) { return Printer(module, nullptr, true).run(); }

} // namespace hlslc::ir
