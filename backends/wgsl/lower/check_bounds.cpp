// Shaders that are dispatched in whole groups often count on Direct3D to drop the writes of the threads past
// a buffer's end. WebGPU clamps their index, and they would overwrite the last record. So:
//
//   store(record_ref(h, i), v)     =>     if (i < buffer_size(h)) { store(record_ref(h, i), v) }
//
// Neighbouring stores to one record share their test.
#include "backends/wgsl/lower/lowerings.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"

namespace hlslc::wgsl {
namespace {

using namespace ir;

class BoundsChecker {
public:
  BoundsChecker(Module &module, bool checksAll) : module(module), checksAll(checksAll), builder(module) {}

  void visit(const Region &region) {
    Construct *lastTest = nullptr;
    for (Value *instruction : region) {
      forwardOperands(instruction);
      if (const Construct *construct = instruction->asConstruct())
        for (const Region *inner : construct->regions)
          visit(*inner);
      Value *root = checkedRoot(instruction);
      if (root && lastTest && instruction->is(Op::Store) && root->is(Op::RecordRef) &&
          lastRecord.equals(root->operands)) {
        moveInstructions(lastTest->next, instruction, *lastTest->parent, lastTest);
        moveBefore(instruction, lastTest->thenRegion().last);
      } else if (checksAll && instruction->is(Op::TexelLoad) && !instruction->operand(1)->isNone()) {
        guard(instruction, [&] { return isWithinTexture(instruction); });
        lastTest = nullptr;
      } else if (root) {
        Construct *test = guard(instruction, [&] { return isWithin(instruction->operand(0), root); });
        lastTest = instruction->is(Op::Store) ? test : nullptr;
        lastRecord = root->operands;
      } else if (!isStateless(instruction->effect()) && !isInvariantLoad(module, instruction)) {
        lastTest = nullptr;
      }
    }
  }

private:
  /// The RecordRef or RawRef of an access that needs a test, or null.
  Value *checkedRoot(Value *access) const {
    const bool writes = access->is(Op::Store) || access->family() == OpFamily::Atomic;
    Value *root = writes || (access->is(Op::Load) && checksAll) ? rootOf(access->operand(0)) : nullptr;
    if (!root || !(root->is(Op::RecordRef) || root->is(Op::RawRef)))
      return nullptr;
    return checksAll || !root->operand(1)->isConstant() ? root : nullptr;
  }

  /// For a raw buffer: whether the whole access is within it. The sum cannot wrap.
  Value *isWithin(Value *ref, Value *root) {
    Value *size = builder.op(Op::BufferSize, {root->operand(0)});
    if (root->is(Op::RecordRef))
      return builder.op(Op::Less, {root->operand(1), size});
    uint32_t end = 0;
    forEachScalar(ref->type->element, ref->type->layout,
                  [&](ScalarKind, uint32_t offset, uint32_t bytes) { end = std::max(end, offset + bytes); });
    Value *start = emitOffset(builder, addressOf(ref));
    if (end <= 4)
      return builder.op(Op::Less, {start, size});
    Value *last = builder.op(Op::Max, {start, builder.add(start, module.uint32(end - 1))});
    return builder.op(Op::Less, {last, size});
  }

  Value *isWithinTexture(const Value *load) {
    Value *texture = load->operand(0), *level = load->operand(3), *coordinates = load->operand(1);
    if (!load->operand(2)->isNone()) {
      Values steps = builder.parts(builder.convert(load->operand(2), coordinates->type->scalar));
      steps.resize(coordinates->type->width(), module.zero(steps[0]->type));
      coordinates = builder.add(coordinates, builder.vector(steps));
    }
    coordinates = builder.convert(coordinates, ScalarKind::U32);
    if (!level->isNone())
      level = builder.convert(level, ScalarKind::U32);
    Value *within = builder.op(
        Op::Less, {coordinates, builder.emit(Op::TextureSize, coordinates->type, {texture, level})});
    if (within->type->isVector())
      within = builder.op(Op::All, {within});
    if (level->isNone() || level == module.uint32(0))
      return within;
    return builder.op(Op::And,
                      {builder.op(Op::Less, {level, builder.op(Op::TextureLevels, {texture})}), within});
  }

  Construct *guard(Value *access, llvm::function_ref<Value *()> condition) {
    builder.loc = access->loc;
    builder.insertBefore(access);
    Construct *test = builder.createIf(condition());
    builder.appendTo(test->thenRegion());
    Values results, zeros;
    if (Value *copy = builder.emit(Prototype::of(access, access->operands)); !copy->type->isVoid()) {
      results.push_back(copy);
      zeros.push_back(module.zero(copy->type));
    }
    builder.exit(test, results);
    builder.appendTo(test->elseRegion());
    builder.exit(test, zeros);
    replace(access, results.empty() ? module.none() : module.addResult(test, access->type));
    return test;
  }

  Module &module;
  bool checksAll; ///< Reads, and constant indices, too.
  Builder builder;
  llvm::ArrayRef<Value *> lastRecord;
};

} // namespace

void checkBounds(Compilation &compilation, Function &function) {
  const llvm::StringRef which = compilation.request.last("wgsl-bounds-checks").value_or("writes");
  if (which != "none" && which != "writes" && which != "all")
    return compilation.diagnostics.error({}, "-wgsl-bounds-checks takes none, writes or all, and not '" +
                                                 which.str() + "'");
  if (which != "none" && compilation.module.mayHave({Op::RecordRef, Op::RawRef, Op::TexelLoad}))
    BoundsChecker(compilation.module, which == "all").visit(function.body);
}

} // namespace hlslc::wgsl
