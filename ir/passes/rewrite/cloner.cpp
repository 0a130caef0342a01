#include "ir/passes/rewrite/cloner.h"

#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::ir {

constexpr llvm::StringLiteral Work = "inlining calls and unrolling loops";

Value *Cloner::mapped(Value *value) {
  value = resolved(value);
  Mapping *mapping = value->isLocal() ? mappings.find(value) : nullptr;
  return mapping && mapping->copy ? mapping->copy : value;
}

Values Cloner::mapped(llvm::ArrayRef<Value *> values) {
  Values copies;
  for (Value *value : values)
    copies.push_back(mapped(value));
  return copies;
}

DebugId Cloner::mappedScope(DebugId scope) {
  if (!scope)
    return defaultScope;
  return inlinedAt.scope ? builder.module.debug.inlined(scope, inlinedAt) : scope;
}

SourceLoc Cloner::mapped(SourceLoc loc) {
  loc.scope = mappedScope(loc.scope);
  return loc;
}

void Cloner::cloneRecords(llvm::ArrayRef<DebugRecord> records) {
  if (records.empty() || !context.spend(records.size() * 2, builder.loc, Work))
    return;
  DebugRecords copies(records);
  for (DebugRecord &record : copies) {
    record.scope = mappedScope(record.scope);
    if (inlined && record.isInMemory() && record.value->op == Op::Param)
      borrowers.push_back(record);
    if (record.value)
      record.value = mapped(record.value);
  }
  builder.module.debug.edit(builder.region().lastRecords).append(copies);
}

void Cloner::bind(llvm::ArrayRef<Value *> originals, llvm::ArrayRef<Value *> copies) {
  for (size_t index = 0; index < originals.size(); ++index)
    mappings[originals[index]].copy = copies[index];
}

void Cloner::exitTo(Construct *block, llvm::ArrayRef<Value *> values) {
  Value *exit = builder.exit(block, values);
  Mapping &mapping = mappings[block];
  mapping.isExitedTwice = mapping.firstExit != nullptr;
  if (!mapping.firstExit)
    mapping.firstExit = exit;
}

std::optional<Values> Cloner::emitInBlock(llvm::function_ref<void(Construct *)> emitBody) {
  Region &region = builder.region();
  Value *before = region.last;
  Construct *block =
      spareBlocks.empty() ? builder.module.createConstruct(Op::Block, {}, 1) : spareBlocks.pop_back_val();
  block->loc = builder.loc;
  // They stay outside the block, which may turn out to be dead.
  DebugId earlierRecords = std::exchange(region.lastRecords, 0);
  emitBody(block);
  auto restoreRecords = [&] {
    if (earlierRecords)
      region.debug->moveToFront(earlierRecords, region.recordsAt(before ? before->next : region.first));
  };

  const Mapping exits = std::exchange(mappings[block], {});
  if (!exits.firstExit) {
    restoreRecords();
    return std::nullopt;
  }
  if (!exits.isExitedTwice && exits.firstExit == region.last) {
    region.remove(exits.firstExit);
    spareBlocks.push_back(block);
    restoreRecords();
    return Values(exits.firstExit->operands);
  }
  for (Value *value : exits.firstExit->operands)
    builder.module.addResult(block, value->type);
  moveInstructions(before ? before->next : region.first, nullptr, block->body(), nullptr);
  builder.place(block);
  restoreRecords();
  return Values(block->results);
}

void Cloner::cloneTerminator(Value &terminator) {
  Values operands = mapped(terminator.operands);
  Mapping target = terminator.target ? mappings.lookup(terminator.target) : Mapping();
  Construct *copy = target.copy ? target.copy->asConstruct() : terminator.target;
  if (terminator.op == Op::Return && returnBlock)
    exitTo(returnBlock, operands);
  else if (terminator.op == Op::Continue && target.continueBlock)
    exitTo(target.continueBlock, operands);
  else if (terminator.op == Op::Exit && target.copy)
    exitTo(copy, operands);
  else
    builder.terminate(terminator.op, operands, copy);
}

bool Cloner::cloneConstruct(Construct &construct) {
  Module &module = builder.module;
  Values operands = mapped(construct.operands);
  bool isDecided = construct.op != Op::Loop && (operands.empty() || operands[0]->op == Op::Constant);
  if (isDecided) {
    auto results = emitInBlock([&](Construct *block) {
      mappings[&construct] = {block};
      cloneInstructions(operands.empty() ? construct.body() : *chosenArm(construct, operands[0]));
    });
    if (results)
      bind(construct.results, *results);
    return results.has_value();
  }

  Construct *copy = module.createConstruct(construct.op, operands, construct.regions.size());
  copy->imm = construct.imm;
  copy->loc = builder.loc;
  builder.place(copy);
  mappings[&construct] = {copy};
  for (Value *result : construct.results)
    mappings[result].copy = module.addResult(copy, result->type);
  Builder::Position after = builder.position();
  for (size_t index = 0; index < construct.regions.size(); ++index) {
    Region &from = *construct.regions[index], &to = *copy->regions[index];
    to.cases = from.cases;
    context.spend(from.cases.size(), construct.loc, Work);
    for (Value *param : from.params)
      mappings[param].copy = module.addParam(to, param->type);
    builder.appendTo(to);
    cloneInstructions(from);
  }
  builder.moveTo(after);
  return true;
}

bool Cloner::cloneCall(Value &call, llvm::ArrayRef<Value *> arguments) {
  bind(call.callee->body.params, arguments);
  const size_t outerBorrowers = borrowers.size();
  auto results = emitInBlock([&](Construct *block) {
    llvm::SaveAndRestore outerBlock(returnBlock, block);
    llvm::SaveAndRestore<const Function *> outerFunction(inlined, call.callee);
    llvm::SaveAndRestore outerCall(inlinedAt, call.imm ? inlinedAt : builder.loc);
    llvm::SaveAndRestore outerScope(defaultScope, call.callee->loc.scope ? mappedScope(call.callee->loc.scope)
                                                                         : builder.loc.scope);
    cloneInstructions(call.callee->body);
  });
  // Later stores to that memory are none of the parameters' business.
  for (const DebugRecord &record : llvm::drop_begin(borrowers, results ? outerBorrowers : borrowers.size()))
    builder.module.debug.edit(builder.region().lastRecords)
        .push_back({.variable = record.variable,
                    .scope = record.scope,
                    .leafCount = record.leafCount,
                    .isUnset = true});
  borrowers.truncate(outerBorrowers);
  if (results && !results->empty())
    mappings[&call].copy = results->front();
  return results.has_value();
}

void Cloner::cloneInstructions(const Region &region) {
  const Meter::Level level(builder.module.meter);
  if (level.isTooDeep())
    context.diagnostics.error(builder.loc, Meter::tooDeep("calls and control flow"));
  for (Value *instruction : region) {
    builder.loc = mapped(instruction->loc);
    if (context.diagnostics.hasErrors() ||
        !context.spend(4 + instruction->operands.size() / 4, instruction->loc, Work))
      return;
    if (instruction->records)
      cloneRecords(builder.module.debug.before(*instruction));
    if (instruction->isTerminator())
      return cloneTerminator(*instruction);
    if (Construct *construct = instruction->asConstruct()) {
      if (!cloneConstruct(*construct))
        return;
      continue;
    }
    const Values operands = mapped(instruction->operands);
    if (instruction->op == Op::Call && shouldInline && shouldInline(*instruction, operands)) {
      if (!cloneCall(*instruction, operands))
        return;
    } else {
      Value *copy = builder.emit(Prototype::of(instruction, operands));
      mappings[instruction].copy = copy;
    }
  }
  cloneRecords(builder.module.debug.atEnd(region));
}

bool Cloner::cloneLatch(Construct &loop, Construct *whole, Values &arguments) {
  Region &latch = loop.latch();
  Value *next = latch.last;
  latch.remove(next);
  cloneInstructions(latch);
  latch.insert(next, nullptr);
  if (builder.region().isTerminated() || context.diagnostics.hasErrors())
    return false;
  arguments = mapped(nextValues(next));
  if (next->op == Op::Next)
    return true;

  Value *repeats = mapped(next->operand(0));
  if (repeats->op != Op::Constant) {
    Construct *test = builder.createIf(repeats);
    builder.appendTo(test->thenRegion());
    builder.exit(test);
    builder.appendTo(test->elseRegion());
    exitTo(whole, mapped(exitValues(next)));
    builder.appendTo(*test->parent);
    return true;
  }
  if (!repeats->bits)
    exitTo(whole, mapped(exitValues(next)));
  return repeats->bits != 0;
}

Construct *Cloner::unroll(Construct &loop, uint64_t iterations) {
  Module &module = builder.module;
  builder.insertBefore(&loop);
  builder.loc = loop.loc;
  Construct *whole = builder.createBlock();
  Values unreached;
  for (Value *result : loop.results)
    unreached.push_back(module.undef(module.addResult(whole, result->type)->type));
  builder.appendTo(whole->body());

  Values arguments = mapped(loop.operands);
  for (uint64_t turn = 0; turn < iterations; ++turn) {
    bind(loop.body().params, arguments);
    auto continued = emitInBlock([&](Construct *block) {
      mappings[&loop] = {whole, block};
      cloneInstructions(loop.body());
    });
    if (!continued)
      return whole;
    bind(loop.latch().params, *continued);
    if (!cloneLatch(loop, whole, arguments))
      return whole;
  }
  builder.exit(whole, unreached);
  return whole;
}

} // namespace hlslc::ir
