#include "ir/verify/node_rules.h"

#include "ir/core/address.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

namespace {

/// What the instruction does that needs other threads in its group, or null.
const char *groupWorkOf(const Value &instruction) {
  if (instruction.is(Op::Barrier) && (instruction.imm & BarrierSyncGroup))
    return "wait for";
  if (instruction.effect() == Effect::Derivative)
    return "take derivatives across";
  auto isShared = [](const Value *operand) {
    return operand->is(Op::Global) && operand->type->space == Space::Workgroup;
  };
  return llvm::any_of(instruction.operands, isShared) ? "share memory with" : nullptr;
}

void checkThreadLaunch(const EntryPoint &entry, Diagnostics &diagnostics) {
  forEachInstruction(entry.function->body, [&](const Value *instruction) {
    if (const char *work = groupWorkOf(*instruction))
      diagnostics.error(
          instruction->loc,
          fmt::format("'{}' is a thread-launch node, so it has no group to {}", entry.name, work));
    if (instruction->is(Op::NodeAllocate) && instruction->type->nodeKind() == NodeKind::GroupRecords)
      diagnostics.error(instruction->loc,
                        fmt::format("'{}' is a thread-launch node, so it has no group to share records with; "
                                    "call GetThreadNodeOutputRecords",
                                    entry.name));
  });
}

/// Follows which output records every path has completed.
class RecordTracker {
public:
  explicit RecordTracker(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  void run(const Function &function) {
    visit(function.body, {});
    for (const Value *records : unsent)
      diagnostics.warning(
          records->loc, "incomplete-records",
          "nothing calls OutputComplete on these records, which a node must do before it ends");
  }

private:
  using Completed = llvm::SmallVector<const Value *, 4>;
  using Arrivals = llvm::DenseMap<const Construct *, Completed>;
  /// Stands among the completed records for the sharing of the input record.
  static constexpr const Value *Sharing = nullptr;

  static void arrive(Arrivals &arrivals, const Construct *target, const Completed &completed) {
    auto [known, isFirst] = arrivals.try_emplace(target, completed);
    if (!isFirst)
      llvm::erase_if(known->second,
                     [&](const Value *records) { return !llvm::is_contained(completed, records); });
  }

  void checkUse(const Value &user, const Value &object, const Completed &completed) {
    bool passesOn = isControl(user.effect()) || user.is(Op::Select);
    if (passesOn || user.is(Op::NodeComplete))
      llvm::erase(unsent, &object);
    if (passesOn || user.is(Op::NodeRecordRef))
      return;
    if (llvm::is_contained(completed, &object))
      diagnostics.error(user.loc,
                        "these records are gone: OutputComplete was called on a copy of this object");
    else if (object.is(Op::NodeNoRecords) && !user.is(Op::NodeComplete))
      diagnostics.error(user.loc,
                        "this object holds no records here: it has none yet, or they are completed");
    else if (object.is(Op::Undef))
      diagnostics.error(user.loc, "this node object has no value yet; assign it one before using it");
  }

  void checkOperands(const Value &user, const Completed &completed) {
    for (Value *operand : user.operands) {
      if (operand->type->isRef() && !user.type->isRef() && rootOf(operand)->is(Op::NodeRecordRef))
        operand = rootOf(operand)->operand(0);
      if (operand->type->isNode())
        checkUse(user, *operand, completed);
    }
  }

  void visit(const Region &region, Completed completed) {
    for (const Value *instruction : region) {
      checkOperands(*instruction, completed);
      if (const Construct *construct = instruction->asConstruct()) {
        for (const Region *inner : construct->regions)
          visit(*inner, construct->is(Op::Loop) && inner == &construct->latch() ? latches.lookup(construct)
                                                                                : completed);
        completed = ends.lookup(construct);
      } else if (instruction->is(Op::Exit) || instruction->is(Op::NextIf)) {
        arrive(ends, instruction->target, completed);
      } else if (instruction->is(Op::Continue)) {
        arrive(latches, instruction->target, completed);
      } else if (instruction->is(Op::NodeAllocate)) {
        unsent.push_back(instruction);
      } else if (instruction->is(Op::NodeComplete) && !instruction->operand(0)->is(Op::NodeNoRecords)) {
        completed.push_back(instruction->operand(0));
      } else if (instruction->is(Op::NodeFinishSharing)) {
        if (llvm::is_contained(completed, Sharing))
          diagnostics.error(instruction->loc, "FinishedCrossGroupSharing was already called; call it once");
        completed.push_back(Sharing);
      } else if (instruction->is(Op::Var) && holdsNodeObject(instruction->type->element)) {
        diagnostics.error(instruction->loc,
                          "an array of node objects cannot be indexed while the shader runs");
      }
    }
  }

  static bool holdsNodeObject(const Type *type) { return type->withoutArrays()->isNode(); }

  Diagnostics &diagnostics;
  Arrivals ends, latches;
  Completed unsent;
};

} // namespace

void checkNodeCode(const Module &module, Diagnostics &diagnostics) {
  const bool hasNodeOps = module.mayHave(OpSet::of({OpFamily::Node}));
  for (const EntryPoint &entry : module.entryPoints) {
    if (entry.stage != Stage::Node)
      continue;
    if (!entry.hasVisibleGroup())
      checkThreadLaunch(entry, diagnostics);
    if (hasNodeOps)
      RecordTracker(diagnostics).run(*entry.function);
  }
  for (const Function *function : module.functions)
    if (function->isExported && hasNodeOps)
      forEachInstruction(function->body, [&](const Value *instruction) {
        if (instruction->family() == OpFamily::Node &&
            !(instruction->is(Op::NodeRecursionLeft) && module.options.isForLinking))
          diagnostics.error(
              instruction->loc,
              fmt::format("only a node's own code can do this, and '{}' is exported", function->name));
      });
}

} // namespace hlslc::ir
