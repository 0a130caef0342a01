#include "ir/core/value_map.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/analysis/residents.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

// A variable has a slot for each scalar, vector, matrix and handle in it. The walk keeps each slot's current
// value, and a trail of changes: that tells each exit what differs from the start of its construct, and
// undoes a region when it ends. So the cost follows the stores, and not the number of variables.

namespace hlslc::ir {
namespace {

constexpr uint64_t MaxLeaves = 1 << 16;

/// Numbers the slots within types.
class SlotCounter {
public:
  uint32_t count(const Type *type) {
    if (type->isArray())
      return type->count * count(type->element);
    return type->isStruct() ? start(type, type->count) : 1;
  }

  uint32_t start(const Type *type, uint32_t part) {
    if (type->isArray())
      return part * count(type->element);
    if (auto found = starts.find(type); found != starts.end())
      return found->second[part];
    std::vector<uint32_t> sums = {0};
    for (const StructMember &member : type->members())
      sums.push_back(sums.back() + count(member.type));
    return (starts[type] = std::move(sums))[part];
  }

private:
  llvm::DenseMap<const Type *, std::vector<uint32_t>> starts;
};

class Promoter {
public:
  explicit Promoter(PassContext &context) : context(context), module(context.module), builder(module) {}

  bool run(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) { analyze(instruction); });
    uint32_t slotCount = 0;
    bool promotesAny = false;
    for (Variable &variable : variables) {
      variable.firstSlot = slotCount;
      if (variable.isPromotable && canAffordCopy(variable.type, variable.loc))
        slotCount += slotCounter.count(variable.type);
      promotesAny |= variable.isPromotable;
    }
    if (!promotesAny || context.diagnostics.hasErrors())
      return false;
    slots.resize(slotCount);
    slotPlaces.resize(module.debug.isEmpty() ? 0 : slotCount);
    visitInstructions(function.body);
    return true;
  }

private:
  struct Variable {
    const Type *type;
    SourceLoc loc;
    bool isPromotable;
    uint32_t firstSlot = 0;
  };
  /// Where a ref points: at the slots from `offset`, or into that one slot.
  struct SlotRef {
    uint32_t variable = 0;
    uint32_t offset = 0;
  };
  struct Slot {
    Value *value = nullptr;
    uint32_t changedInRegion = 0; ///< The region whose part of the trail has it.
    uint32_t column = 0;          ///< Its place, from 1, in the merge being made.
  };
  /// Where a slot was in memory.
  struct SlotPlace {
    const Value *variable = nullptr;
    uint64_t leaf = 0;
  };
  struct Change {
    uint32_t slot;
    Slot before;
  };
  /// A terminator, with the slots that differ from the start of its construct.
  struct Edge {
    Value *terminator;
    llvm::SmallVector<std::pair<uint32_t, Value *>, 4> values;
  };
  struct Frame {
    size_t trailStart;
    uint32_t outerSlots; ///< Later slots belong to variables declared within.
    llvm::SmallVector<uint32_t> loopSlots;
    llvm::SmallVector<Edge, 2> exits, continues;
  };

  /// A store there writes one scalar of memory, but would touch every component of a value.
  static bool picksFromLongVector(const Value *ref) {
    return ref->op == Op::Element && ref->operand(0)->type->element->isLongVector() &&
           ref->operand(1)->op != Op::Constant;
  }

  void analyze(Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op == Op::Var) {
      const Type *type = instruction->type->element;
      places[instruction] = {static_cast<uint32_t>(variables.size()), 0};
      variables.push_back({type, instruction->loc, type->leafCount <= MaxLeaves});
      return;
    }
    if (instruction->op == Op::Store && picksFromLongVector(instruction->operand(0)))
      if (const SlotRef *place = places.find(instruction->operand(0)))
        variables[place->variable].isPromotable = false;
    for (Value *operand : instruction->operands) {
      const SlotRef *found = operand->type->isRef() ? places.find(operand) : nullptr;
      if (!found || instruction->op == Op::Load || instruction->op == Op::Store)
        continue;
      SlotRef place = *found;
      Variable &variable = variables[place.variable];
      const Type *whole = operand->type->element;
      if (!isPartRef(instruction)) {
        variable.isPromotable = false;
        continue;
      }
      if (whole->isArray())
        variable.isPromotable &=
            instruction->operand(1)->op == Op::Constant && instruction->operand(1)->bits < whole->count;
      if (whole->isAggregate() && variable.isPromotable && instruction->op != Op::Base)
        place.offset +=
            slotCounter.start(whole, whole->isArray() ? instruction->operand(1)->bits : instruction->imm);
      places[instruction] = place;
    }
  }

  std::optional<uint32_t> slotOf(const Value *ref) {
    const SlotRef *place = places.find(ref);
    if (!place || !variables[place->variable].isPromotable)
      return std::nullopt;
    return variables[place->variable].firstSlot + place->offset;
  }

  bool spend(uint64_t moves, SourceLoc loc) {
    return context.spend(moves * 2, loc, "copying aggregates, and merging variables where branches meet");
  }

  bool canAffordCopy(const Type *type, SourceLoc loc) {
    return !type->isAggregate() || spend(slotCounter.count(type), loc);
  }

  static bool isWithinSlot(const Value *ref) {
    return ref->op == Op::Element && !ref->operand(0)->type->element->isArray();
  }

  void set(uint32_t slot, Value *value) {
    if (slots[slot].changedInRegion != currentRegion) {
      trail.push_back({slot, slots[slot]});
      slots[slot].changedInRegion = currentRegion;
    }
    slots[slot].value = value;
    if (!slotPlaces.empty() && residents.hasAny(slotPlaces[slot].variable))
      residents.describe(slotPlaces[slot].variable, slotPlaces[slot].leaf, value,
                         module.debug.edit(heldRecords));
  }

  void declare(const Type *type, SlotPlace &place) {
    if (!type->isAggregate()) {
      if (!slotPlaces.empty())
        slotPlaces[declaredSlots] = place;
      place.leaf += type->leafCount;
      slots[declaredSlots++].value = module.undef(type);
    } else if (type->leafCount > 0) {
      for (uint32_t part = 0; part < type->count; ++part)
        declare(type->part(part), place);
    }
  }

  /// Puts the records that are due before an instruction, and turns those of promoted memory into records of
  /// its values.
  void visitRecords(Value &instruction) {
    const DebugRecords given(module.debug.before(instruction));
    instruction.records = 0;
    for (const DebugRecord &original : given) {
      DebugRecord record = original.isInMemory() ? atRoot(original) : original;
      if (module.debug.staleMemory.contains(record.value))
        record.value = nullptr;
      residents.note(record);
      DebugRecords &records = module.debug.edit(heldRecords);
      const std::optional<uint32_t> first = record.isInMemory() ? slotOf(record.value) : std::nullopt;
      if (!first || record.leafCount == 0) {
        records.push_back(original);
        continue;
      }
      auto all = llvm::ArrayRef(slotPlaces).slice(*first, slotCounter.count(record.value->type->element));
      const SlotPlace *place =
          llvm::partition_point(all, [&](const SlotPlace &each) { return each.leaf <= record.sourceLeaf; }) -
          1;
      for (; place != all.end() && place->leaf < record.sourceLeaf + record.leafCount; ++place)
        describeResident(record, place->leaf, slots[place - slotPlaces.data()].value, records);
    }
    std::swap(instruction.records, heldRecords);
  }

  Value *read(const Type *type, uint32_t &slot) {
    if (!type->isAggregate())
      return slots[slot++].value;
    if (type->leafCount == 0)
      return module.undef(type);
    Values parts;
    for (uint32_t part = 0; part < type->count; ++part)
      parts.push_back(read(type->part(part), slot));
    return builder.construct(type, parts);
  }

  void write(Value *value, uint32_t &slot) {
    if (!value->type->isAggregate())
      return set(slot++, value);
    // The parts of any other value take an instruction each, which is far larger than an operand.
    constexpr uint64_t MovesPerExtract = 4;
    bool listsParts = value->op == Op::Construct || !value->isLocal();
    if (value->type->leafCount == 0 ||
        (!listsParts && !spend(MovesPerExtract * value->type->count, builder.loc)))
      return;
    for (uint32_t part = 0; part < value->type->count; ++part)
      write(builder.extract(value, part), slot);
  }

  Value *load(Value *ref, uint32_t slot) {
    if (!isWithinSlot(ref))
      return read(ref->type->element, slot);
    Value *whole = load(ref->operand(0), slot), *index = resolved(ref->operand(1));
    if (index->op == Op::Constant && index->bits < whole->type->count)
      return builder.extract(whole, index->bits);
    return builder.extractDynamic(whole, index);
  }

  void store(Value *ref, uint32_t slot, Value *value) {
    if (!isWithinSlot(ref))
      return write(value, slot);
    store(ref->operand(0), slot,
          builder.insertDynamic(load(ref->operand(0), slot), value, resolved(ref->operand(1))));
  }

  void visitInstructions(Region &region) {
    for (Value *instruction : region) {
      if (context.diagnostics.hasErrors())
        return;
      forwardOperands(instruction);
      if (instruction->records || heldRecords)
        visitRecords(*instruction);
      if (Construct *construct = instruction->asConstruct())
        visitConstruct(*construct);
      else if (instruction->isTerminator())
        visitTerminator(*instruction);
      else if (instruction->family() == OpFamily::Memory)
        visitAccess(*instruction);
    }
  }

  void visitAccess(Value &instruction) {
    Value *ref = instruction.type->isRef() ? &instruction : instruction.operand(0);
    auto slot = slotOf(ref);
    if (!slot || (ref != &instruction && !canAffordCopy(ref->type->element, instruction.loc)))
      return;
    builder.insertBefore(&instruction);
    builder.loc = instruction.loc;
    if (SlotPlace place{&instruction}; instruction.op == Op::Var)
      declare(instruction.type->element, place);
    else if (instruction.op == Op::Load)
      instruction.replacement = load(ref, *slot);
    else if (instruction.op == Op::Store)
      store(ref, *slot, instruction.operand(1));
    if (instruction.records)
      module.debug.moveToFront(instruction.records, heldRecords);
    instruction.parent->remove(&instruction);
  }

  void visitTerminator(Value &terminator) {
    if (!terminator.target)
      return;
    Frame &frame = *frames[terminator.target];
    if (terminator.op == Op::Next || terminator.op == Op::NextIf) {
      Values operands(terminator.operands), carried;
      for (uint32_t slot : frame.loopSlots)
        carried.push_back(slots[slot].value);
      size_t oldArguments = terminator.target->body().params.size() - carried.size();
      operands.insert(operands.begin() + (terminator.op == Op::NextIf) + oldArguments, carried.begin(),
                      carried.end());
      module.setOperands(&terminator, operands);
      if (terminator.op == Op::Next)
        return;
    }
    if (!spend(trail.size() - frame.trailStart, terminator.target->loc))
      return;
    Edge &edge =
        (terminator.op == Op::Continue ? frame.continues : frame.exits).emplace_back(Edge{&terminator});
    for (const Change &change : llvm::drop_begin(trail, frame.trailStart))
      if (change.slot < frame.outerSlots)
        edge.values.emplace_back(change.slot, slots[change.slot].value);
  }

  /// Visits a region after running `prepare`, and undoes the changes of both.
  void visitRegion(Region &region, llvm::function_ref<void()> prepare = nullptr) {
    size_t start = trail.size();
    uint32_t outerRegion = std::exchange(currentRegion, ++regionCount);
    if (prepare)
      prepare();
    visitInstructions(region);
    for (; trail.size() > start; trail.pop_back())
      slots[trail.back().slot] = trail.back().before;
    currentRegion = outerRegion;
  }

  /// Sets each slot that some edge changed to what the edges agree on, or else to a new merged value.
  void merge(llvm::ArrayRef<Edge> edges, const Region *destination,
             llvm::function_ref<Value *(const Type *)> addMerged) {
    if (context.diagnostics.hasErrors())
      return;
    llvm::SmallVector<uint32_t> changed;
    llvm::SmallVector<Value *, 16> table;
    for (auto [row, edge] : llvm::enumerate(edges)) {
      for (auto [slot, value] : edge.values) {
        if (slots[slot].column == 0) {
          if (!spend(edges.size(), edge.terminator->target->loc))
            return;
          changed.push_back(slot);
          slots[slot].column = changed.size();
          table.append(edges.size(), slots[slot].value);
        }
        table[(slots[slot].column - 1) * edges.size() + row] = value;
      }
    }
    llvm::SmallVector<Values, 2> arguments(edges.size());
    for (uint32_t slot : changed) {
      auto values = llvm::ArrayRef(table).slice((std::exchange(slots[slot].column, 0) - 1) * edges.size(),
                                                edges.size());
      if (llvm::all_equal(values) && isVisibleIn(values[0], destination)) {
        set(slot, values[0]);
        continue;
      }
      for (auto [row, value] : llvm::enumerate(values))
        arguments[row].push_back(value);
      set(slot, addMerged(values[0]->type));
    }
    for (auto [row, edge] : llvm::enumerate(edges))
      module.appendOperands(edge.terminator, arguments[row]);
  }

  void findLoopSlots(Construct &loop, Frame &frame) {
    for (Region *region : loop.regions) {
      forEachInstruction(*region, [&](Value *instruction) {
        auto first = instruction->op == Op::Store ? slotOf(instruction->operand(0)) : std::nullopt;
        if (!first || *first >= frame.outerSlots)
          return;
        uint32_t count = slotCounter.count(instruction->operand(1)->type);
        if (spend(count, loop.loc))
          llvm::append_range(frame.loopSlots, llvm::seq(*first, *first + count));
      });
    }
    llvm::sort(frame.loopSlots);
    frame.loopSlots.erase(llvm::unique(frame.loopSlots), frame.loopSlots.end());
  }

  void visitLoop(Construct &loop, Frame &frame) {
    findLoopSlots(loop, frame);
    visitRegion(loop.body(), [&] {
      Values initial;
      for (uint32_t slot : frame.loopSlots) {
        initial.push_back(slots[slot].value);
        set(slot, module.addParam(loop.body(), initial.back()->type));
      }
      module.appendOperands(&loop, initial);
    });
    visitRegion(loop.latch(), [&] {
      merge(frame.continues, loop.parent,
            [&](const Type *type) { return module.addParam(loop.latch(), type); });
    });
  }

  void visitConstruct(Construct &construct) {
    Frame frame{trail.size(), declaredSlots};
    frames[&construct] = &frame;
    if (construct.op == Op::Loop)
      visitLoop(construct, frame);
    else
      for (Region *region : construct.regions)
        visitRegion(*region);
    merge(frame.exits, construct.parent,
          [&](const Type *type) { return module.addResult(&construct, type); });
  }

  PassContext &context;
  Module &module;
  Builder builder;
  SlotCounter slotCounter;
  std::vector<Variable> variables;
  ValueMap<SlotRef> places;
  ValueMap<Frame *> frames;
  std::vector<Slot> slots;
  std::vector<Change> trail;
  std::vector<SlotPlace> slotPlaces; ///< Only for debug information.
  Residents residents{module.debug};
  DebugId heldRecords = 0; ///< Those for the next instruction.
  uint32_t declaredSlots = 0;
  uint32_t currentRegion = 0;
  uint32_t regionCount = 0;
};

} // namespace

void promoteVariables(PassContext &context, Function &function) {
  context.hasProgress |= Promoter(context).run(function);
}

} // namespace hlslc::ir
