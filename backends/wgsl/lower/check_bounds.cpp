// Shaders count on Direct3D to read zero past the end of a resource, and to drop writes there: a filter at
// the edge of an image, or the threads of a last group that has too few records. WebGPU may clamp the index
// instead. So:
//
//   B[i] = v     =>     if (i < arrayLength(&B)) { B[i] = v; }
//   B[i]         =>     select(0, B[i], i < arrayLength(&B))
//
// Neighbouring stores to one record share their `if`. A raw buffer's elements are its words, so each has its
// own test.
#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/DenseMap.h>

#include <tuple>

namespace hlslc::wgsl {
namespace {

using namespace ir;

class BoundsChecker {
public:
  BoundsChecker(Compilation &compilation, bool checksAll)
      : compilation(compilation), module(compilation.module), checksAll(checksAll), builder(module) {}

  void visit(const Region &region) {
    Construct *lastTest = nullptr;
    for (Value *instruction : region) {
      forwardOperands(instruction);
      if (const Construct *construct = instruction->asConstruct())
        for (const Region *inner : construct->regions)
          visit(*inner);
      builder.loc = instruction->loc;
      builder.insertBefore(instruction);
      const bool mayPassStores = isStateless(instruction->effect()) || isInvariantLoad(module, instruction);
      Value *condition = conditionFor(instruction);
      if (condition && lastTest && instruction->is(Op::Store) && condition == lastTest->operand(0)) {
        moveInstructions(lastTest->next, instruction, *lastTest->parent, lastTest);
        moveBefore(instruction, lastTest->thenRegion().last);
        continue;
      }
      if (!mayPassStores)
        lastTest = nullptr;
      if (!condition)
        continue;
      if (instruction->effect() == Effect::Read && !instruction->type->isMatrix())
        replace(instruction, builder.select(condition, repeat(instruction), module.zero(instruction->type)));
      else if (Construct *test = guard(instruction, condition); instruction->is(Op::Store))
        lastTest = test;
    }
  }

private:
  /// Whether the access is within its resource; null if it needs no test.
  Value *conditionFor(Value *access) {
    if (access->is(Op::TexelLoad))
      return checksAll ? hasSample(access, isWithinTexture(access)) : nullptr;
    const bool writes = access->is(Op::Store) || access->family() == OpFamily::Atomic;
    if (!writes && !(access->is(Op::Load) && checksAll))
      return nullptr;
    Value *view = access->operand(0), *index = nullptr;
    for (; view->is(Op::Member) || view->is(Op::Element); view = view->operand(0))
      index = view->is(Op::Element) ? view->operand(1) : nullptr;
    if (!index || !text::isKitOp(view, text::OpView) || view->type->element->count != 0)
      return nullptr;
    // WebGPU binds no buffer that lacks a first element.
    if (index == module.uint32(0) || (index->isConstant() && !checksAll))
      return nullptr;
    return isWithinBuffer(view, index);
  }

  Value *isWithinBuffer(Value *view, Value *index) {
    Value *handle = view->operand(0);
    Value *&test = tests[{resourceOf(handle), handle->operand(1), index}];
    if (!test || !isVisibleIn(test, &builder.region()))
      test = builder.op(Op::Less, {index, compilation.spell(builder, LengthPattern, Effect::Address,
                                                            module.uintType(), {view})});
    return test;
  }

  bool isZero(const Value *value) const { return value->isNone() || value == module.zero(value->type); }

  /// Adds the test of a sample's index to `hasTexel`, which may be null.
  Value *hasSample(const Value *load, Value *hasTexel) {
    if (isZero(load->operand(4)))
      return hasTexel;
    Value *index = builder.convert(load->operand(4), ScalarKind::U32);
    Value *within = builder.op(Op::Less, {index, builder.op(Op::TextureSamples, {load->operand(0)})});
    return hasTexel ? builder.op(Op::And, {within, hasTexel}) : within;
  }

  /// Null for the first texel, which every texture has.
  Value *isWithinTexture(const Value *load) {
    Value *texture = load->operand(0), *level = load->operand(3), *coordinates = load->operand(1);
    if (isZero(coordinates) && isZero(load->operand(2)) && isZero(level))
      return nullptr;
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
    if (isZero(level))
      return within;
    return builder.op(Op::And,
                      {builder.op(Op::Less, {level, builder.op(Op::TextureLevels, {texture})}), within});
  }

  Value *repeat(const Value *access) { return builder.emit(Prototype::of(access, access->operands)); }

  Construct *guard(Value *access, Value *condition) {
    Construct *test = builder.createIf(condition);
    builder.appendTo(test->thenRegion());
    Values results, zeros;
    if (Value *copy = repeat(access); !copy->type->isVoid()) {
      results.push_back(copy);
      zeros.push_back(module.zero(copy->type));
    }
    builder.exit(test, results);
    builder.appendTo(test->elseRegion());
    builder.exit(test, zeros);
    replace(access, results.empty() ? module.none() : module.addResult(test, access->type));
    return test;
  }

  Compilation &compilation;
  Module &module;
  bool checksAll; ///< Reads, and constant indices, too.
  Builder builder;
  /// By resource, its element if it is an array, and index.
  llvm::DenseMap<std::tuple<const Global *, const Value *, const Value *>, Value *> tests;
};

} // namespace

void checkBounds(Compilation &compilation, Function &function) {
  const llvm::StringRef which = compilation.request.last("wgsl-bounds-checks").value_or("all");
  if (which != "none" && which != "writes" && which != "all")
    return compilation.diagnostics.error({}, "-wgsl-bounds-checks takes none, writes or all, and not '" +
                                                 which.str() + "'");
  if (which != "none" && compilation.module.mayHave({Op::RecordRef, Op::RawRef, Op::TexelLoad}))
    BoundsChecker(compilation, which == "all").visit(function.body);
}

} // namespace hlslc::wgsl
