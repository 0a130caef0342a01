#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"

#include <llvm/ADT/STLExtras.h>

// The IR spells every swizzle and partial write as a Construct of Extracts. SPIR-V has one instruction for
// most.

namespace hlslc::spirv {
namespace {

using namespace ir;

/// The vector that `component` was taken from, or null.
Value *sourceOf(const Value *component) {
  return component->is(Op::Extract) && component->operand(0)->type->isVector() ? component->operand(0)
                                                                               : nullptr;
}

class CompositeSelection {
public:
  CompositeSelection(Module &module, Function &function)
      : module(module), function(function), builder(module), uses(module.valueCount()) {}

  void run() {
    std::vector<Value *> constructs;
    forEachInstruction(function.body, [&](Value *instruction) {
      for (Value *operand : instruction->operands)
        ++uses[operand->id];
      // Products first, while the splats that they look for are still Constructs.
      if (instruction->is(Op::Mul) && instruction->type->isVector() && instruction->type->isFloat())
        selectProduct(instruction);
      else if (instruction->is(Op::Construct))
        constructs.push_back(instruction);
    });
    for (Value *construct : constructs) {
      builder.insertBefore(construct);
      builder.loc = construct->loc;
      if (construct->type->isVector())
        selectVector(construct);
      else if (construct->type->isProperMatrix())
        selectMatrix(construct);
    }
  }

private:
  void become(Value *instruction, uint32_t opcode, llvm::ArrayRef<Value *> operands, uint64_t literals = 0) {
    module.setOperands(instruction, operands);
    spirv::become(module, instruction, opcode, literals);
  }

  void selectProduct(Value *product) {
    for (unsigned side = 0; side < 2; ++side) {
      Value *factor = product->operand(1 - side);
      if (factor->is(Op::Construct) && llvm::all_equal(factor->operands))
        return become(product, spv::OpVectorTimesScalar, {product->operand(side), factor->operand(0)});
    }
  }

  void selectMatrix(Value *matrix) {
    Value *source = nullptr, *scale = nullptr;
    for (auto [index, row] : llvm::enumerate(matrix->operands)) {
      if (!isTargetOp(row, spv::OpVectorTimesScalar) || !row->operand(0)->is(Op::Extract) ||
          row->operand(0)->imm != index ||
          (source && (source != row->operand(0)->operand(0) || scale != row->operand(1))))
        return;
      source = row->operand(0)->operand(0);
      scale = row->operand(1);
      matrix->flags |= row->flags & FlagPrecise;
    }
    if (source->type == matrix->type)
      become(matrix, spv::OpMatrixTimesScalar, {source, scale});
  }

  /// The operands of an OpVectorShuffle that gives `components`; empty if there is none.
  Values shuffleOf(llvm::ArrayRef<Value *> components) {
    Values sources, constants;
    for (Value *component : components) {
      Value *source = sourceOf(component);
      if (!source && !component->is(Op::Constant) && !component->is(Op::Undef))
        return {};
      if (!source)
        constants.push_back(component);
      else if (!llvm::is_contained(sources, source))
        sources.push_back(source);
    }
    if (sources.empty() || sources.size() + !constants.empty() > 2)
      return {};
    if (constants.size() == 1)
      constants.push_back(constants[0]);
    Values operands{sources[0], constants.empty() ? sources.back() : builder.vector(constants)};
    unsigned secondStart = sources[0]->type->count, nextConstant = secondStart;
    for (Value *component : components) {
      Value *source = sourceOf(component);
      operands.push_back(module.uint32(!source ? nextConstant++
                                               : component->imm + (source == sources[0] ? 0 : secondStart)));
    }
    return operands;
  }

  /// Makes `vector` another one with a single component replaced, if it is that.
  bool selectInsert(Value *vector) {
    for (Value *candidate : vector->operands.take_front(2)) {
      Value *source = sourceOf(candidate);
      if (!source || source->type != vector->type)
        continue;
      llvm::SmallVector<unsigned, 4> changed;
      for (auto [index, component] : llvm::enumerate(vector->operands))
        if (sourceOf(component) != source || component->imm != index)
          changed.push_back(index);
      if (changed.size() == 1) {
        become(vector, spv::OpCompositeInsert,
               {vector->operand(changed[0]), source, module.uint32(changed[0])}, literalAt(2));
        return true;
      }
    }
    return false;
  }

  void selectVector(Value *vector) {
    if (Values shuffle = shuffleOf(vector->operands); !shuffle.empty())
      return become(vector, spv::OpVectorShuffle, shuffle, literalsFrom(2));
    if (selectInsert(vector))
      return;
    Values parts;
    for (llvm::ArrayRef<Value *> rest = vector->operands; !rest.empty();) {
      Value *source = sourceOf(rest[0]);
      llvm::ArrayRef<Value *> run =
          rest.take_while([&](Value *component) { return source && sourceOf(component) == source; });
      bool isWhole =
          source && run.size() == source->type->count &&
          llvm::all_of(llvm::enumerate(run), [](auto item) { return item.value()->imm == item.index(); });
      if (isWhole) {
        parts.push_back(source);
      } else if (llvm::count_if(run, [&](Value *component) { return uses[component->id] == 1; }) >= 2) {
        parts.push_back(pureOp(builder, spv::OpVectorShuffle,
                               module.vectorType(source->type->scalar, run.size()), shuffleOf(run),
                               literalsFrom(2)));
      } else {
        run = rest.take_front();
        parts.push_back(run[0]);
      }
      rest = rest.drop_front(run.size());
    }
    become(vector, spv::OpCompositeConstruct, parts);
  }

  Module &module;
  Function &function;
  Builder builder;
  std::vector<uint32_t> uses;
};

} // namespace

void selectComposites(Compilation &compilation, StagedFunction staged) {
  if (compilation.module.mayHave({Op::Construct}))
    CompositeSelection(compilation.module, staged.function).run();
}

} // namespace hlslc::spirv
