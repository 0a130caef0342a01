#include "runtime-tests/interpreter/debugger.h"

#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/model/debug_info.h"

#include <llvm/ADT/StringSet.h>

namespace hlslc::runtime::interpreter {

using namespace dxil;

namespace {

const Metadata *wrapped(const Value *operand) { return operand->as<Argument>()->metadata; }
const Metadata *linked(const Metadata *node, llvm::StringRef field) {
  return debugField(node, field).reference;
}
uint64_t number(const Metadata *node, llvm::StringRef field) { return debugField(node, field).number; }
DebugTag tagOf(const Metadata *node) { return DebugTag(number(node, "tag")); }

llvm::ArrayRef<Metadata *> listed(const Metadata *node, llvm::StringRef field) {
  const Metadata *list = linked(node, field);
  return list ? list->operands : llvm::MutableArrayRef<Metadata *>();
}

/// Without typedefs and qualifiers.
const Metadata *plain(const Metadata *type) {
  while (isDebugNode(type, DebugKind::DerivedType) && tagOf(type) != DebugTag::Member)
    type = linked(type, "baseType");
  return type;
}

/// The distance between the elements of an array of them.
uint64_t strideOf(const Metadata *type) {
  return std::max(number(plain(type), "size"), number(plain(type), "align"));
}

const Metadata *functionOf(const Metadata *scope) {
  while (scope && !isDebugNode(scope, DebugKind::Subprogram))
    scope = linked(scope, "scope");
  return scope;
}

} // namespace

Cells VariableTracker::cellsOf(const Value *value) const {
  Cells cells;
  if (value->kind < ValueKind::Argument)
    machine.appendConstant(value, cells);
  else
    llvm::append_range(
        cells,
        llvm::ArrayRef(lane.registers).slice(machine.firstRegister[value->id], cellCount(value->type)));
  return cells;
}

void VariableTracker::placeInMemory(Scalars &scalars, const Value *pointer, uint64_t offset,
                                    const Metadata *layout) const {
  auto item = [&](size_t index) { return layout->operands[index]->value->as<Constant>()->bits; };
  const Cell start = cellsOf(pointer)[0];
  uint64_t count = 0;
  machine.forEachScalar(pointer->type->element, 0, [&](const Type *type, uint32_t byte) {
    uint64_t at = layout ? item(0) : offset + 8 * uint64_t(byte), rest = count++;
    for (size_t index = 1; layout && index < layout->operands.size(); index += 2)
      at += std::exchange(rest, rest / item(index + 1)) % item(index + 1) * item(index);
    scalars[at] = {type, {start.bits + byte, start.undefined}, true};
  });
}

void VariableTracker::follow(const Instruction &inst) {
  if (!isDebugIntrinsic(inst.callee))
    return;
  const Metadata *variable = wrapped(inst.operands.end()[-2]);
  const Value *value = wrapped(inst.operands[0])->value;
  llvm::ArrayRef<uint64_t> piece = wrapped(inst.operands.back())->debugFields;
  uint64_t offset = piece.empty() ? 0 : piece[1], size = piece.empty() ? UINT32_MAX : piece[2];
  Scalars &scalars = variables[{variable, inst.location->inlinedAt}];
  scalars.erase(scalars.lower_bound(offset), scalars.lower_bound(offset + size));
  if (!value)
    return;
  if (inst.callee->name == DebugDeclareFunction)
    return placeInMemory(scalars, value, offset, inst.attachments ? inst.attachments->node : nullptr);
  if (!value->type->bits && !value->type->isSequence())
    return;
  const Cells cells = cellsOf(value);
  size_t count = 0;
  machine.forEachScalar(value->type, 0, [&](const Type *type, uint32_t byte) {
    scalars[offset + 8 * uint64_t(byte)] = {type, cells[count++], false};
  });
}

/// A bit field lies within a scalar.
std::optional<uint64_t> VariableTracker::read(const Scalars &scalars, uint64_t offset, uint64_t width) const {
  auto after = scalars.upper_bound(offset);
  if (after == scalars.begin())
    return std::nullopt;
  const auto &[start, scalar] = *std::prev(after);
  Cell cell = scalar.cell;
  if (scalar.isInMemory && cell.isDefined())
    cell = memoryOf(machine, lane, cell).load(uint32_t(cell.bits), scalar.type);
  uint64_t shift = offset - start, mask = llvm::maxUIntN(width);
  if (shift + width > (scalar.type->bits == 1 ? 32 : scalar.type->bits) ||
      (cell.undefined & maskOf(scalar.type)) >> shift & mask)
    return std::nullopt;
  return cell.bits >> shift & mask;
}

void VariableTracker::show(const Scalars &scalars, const Metadata *type, uint64_t offset,
                           const std::string &path, ShownValues &shown) const {
  type = plain(type);
  if (isDebugNode(type, DebugKind::BasicType) || tagOf(type) == DebugTag::Enumeration) {
    shown[path] = read(scalars, offset, number(type, "size"));
  } else if (tagOf(type) == DebugTag::Array) {
    std::vector<std::string> paths{path};
    for (const Metadata *range : listed(type, "elements"))
      for (const std::string &outer : std::exchange(paths, {}))
        for (int64_t index = 0; index < int64_t(number(range, "count")); ++index)
          paths.push_back(outer + "[" + std::to_string(index) + "]");
    const Metadata *element = linked(type, "baseType");
    for (auto [index, elementPath] : llvm::enumerate(paths))
      show(scalars, element, offset + index * strideOf(element), elementPath, shown);
  } else {
    for (const Metadata *member : listed(type, "elements")) {
      const Metadata *base = linked(member, "baseType");
      uint64_t at = offset + number(member, "offset"), size = number(member, "size");
      if (tagOf(member) == DebugTag::Inheritance)
        show(scalars, base, at, path, shown);
      else if (tagOf(member) == DebugTag::Member && size < number(plain(base), "size"))
        shown[path + "." + debugName(member).str()] = read(scalars, at, size);
      else if (tagOf(member) == DebugTag::Member)
        show(scalars, base, at, path + "." + debugName(member).str(), shown);
    }
  }
}

void VariableTracker::showGlobals(ShownValues &shown,
                                  llvm::function_ref<bool(llvm::StringRef)> isFree) const {
  for (const auto &[key, scalars] : variables)
    if (llvm::StringRef name = debugName(key.first); name.consume_front("global.") && isFree(name))
      show(scalars, linked(key.first, "type"), 0, name.str(), shown);
  for (const Metadata *unit : machine.program.module->findNamedMetadata("llvm.dbg.cu")->operands)
    for (const Metadata *global : listed(unit, "globals")) {
      const Metadata *memory = linked(global, "variable"), *type = linked(global, "type");
      if (!memory || !memory->value->as<GlobalVariable>() ||
          !memory->value->as<GlobalVariable>()->initializer || debugName(global).contains('.') ||
          !isFree(debugName(global)))
        continue;
      Scalars scalars;
      placeInMemory(scalars, memory->value, 0, nullptr);
      show(scalars, type, 0, debugName(global).str(), shown);
    }
}

ShownValues VariableTracker::shownAt(const DebugLocation &location) const {
  ShownValues shown;
  llvm::StringSet<> names;
  auto isFree = [&](llvm::StringRef name) { return names.insert(name).second; };
  for (const Metadata *scope = location.scope; scope;
       scope = isDebugNode(scope, DebugKind::Subprogram) ? nullptr : linked(scope, "scope"))
    for (const auto &[key, scalars] : variables) {
      llvm::StringRef name = debugName(key.first);
      if (key.second == location.inlinedAt && linked(key.first, "scope") == scope &&
          !name.starts_with("global.") && isFree(name))
        show(scalars, linked(key.first, "type"), 0, name.str(), shown);
    }
  showGlobals(shown, isFree);
  return shown;
}

bool Stop::startsStatement() const {
  return inst.opcode == Opcode::Load && rootOfPointer(inst.operands[0])->name == "dx.nothing.a";
}

std::vector<std::string> Stop::callStack() const {
  std::vector<std::string> names{debugName(functionOf(inst.location->scope)).str()};
  for (const Metadata *call = inst.location->inlinedAt; call; call = linked(call, "inlinedAt"))
    names.emplace_back(debugName(functionOf(linked(call, "scope"))));
  return names;
}

Watcher watcherFor(Machine &machine, StopHandler onStop) {
  return [&machine, onStop = std::move(onStop),
          trackers = std::map<const Lane *, VariableTracker>()](Lane &lane, const Instruction &inst) mutable {
    // The lane's memory may have been another thread's.
    if (&inst == machine.entry.function->blocks[0]->instructions[0])
      trackers.erase(&lane);
    VariableTracker &tracker = trackers.try_emplace(&lane, machine, lane).first->second;
    tracker.follow(inst);
    if (inst.location && !isDebugIntrinsic(inst.callee))
      onStop({inst, lane, tracker});
  };
}

} // namespace hlslc::runtime::interpreter
