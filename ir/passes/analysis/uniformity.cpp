#include "ir/passes/analysis/uniformity.h"

#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

// A graph has an edge from each value or point of control to whatever varies if it does. Variation first
// spreads out of callees, and then into them, so one call's arguments never taint another call's result.

namespace hlslc::ir {

class Uniformity::Graph {
public:
  Graph(Uniformity &result, const Module &module, llvm::function_ref<bool(const Value &)> isKnownUniform)
      : result(result), module(module), isKnownUniform(isKnownUniform), lastEdges(module.valueCount()) {
    result.controls.resize(module.valueCount());
    for (const Function *function : module.functions)
      ends[function] = {join({}), join({})};
    for (const Function *function : module.functions) {
      current = ends[function];
      for (const Value *parameter : function->body.params)
        if (parameter->type->isRef())
          link(parameter->id, current.outcome, Direction::Outward);
      visit(function->body, current.start, 0);
    }
    result.causes.resize(lastEdges.size());
    std::vector<uint32_t> varying;
    for (const Value *source : sources) {
      result.causes[source->id] = source;
      varying.push_back(source->id);
    }
    spread(varying, Direction::Outward);
    spread(varying, Direction::Inward);
  }

private:
  enum class Direction : uint8_t { Within, Outward, Inward };
  struct Edge {
    uint32_t to;
    uint32_t previous; ///< From 1.
    Direction direction;
  };
  struct Ends {
    uint32_t start;
    uint32_t outcome; ///< Its result, and what it leaves in its ref parameters.
  };
  struct Flow {
    uint32_t control;
    unsigned furthest; ///< The least depth of a construct that some jump names; 0 for a return.
  };

  void link(uint32_t from, uint32_t to, Direction direction = Direction::Within) {
    edges.push_back({to, lastEdges[from], direction});
    lastEdges[from] = edges.size();
  }

  uint32_t join(llvm::ArrayRef<uint32_t> nodes) {
    auto node = static_cast<uint32_t>(lastEdges.size());
    lastEdges.push_back(0);
    for (uint32_t from : nodes)
      link(from, node);
    return node;
  }

  uint32_t branch(const Value *choice, uint32_t control) {
    uint32_t condition = join({choice->operand(0)->id});
    choices[condition] = choice;
    return join({control, condition});
  }

  void spread(std::vector<uint32_t> &varying, Direction direction) {
    for (size_t next = 0; next < varying.size(); ++next)
      for (uint32_t at = lastEdges[varying[next]]; at; at = edges[at - 1].previous) {
        const Edge &edge = edges[at - 1];
        if (result.causes[edge.to] || (edge.direction != Direction::Within && edge.direction != direction))
          continue;
        const Value *choice = choices.lookup(edge.to);
        result.causes[edge.to] = choice ? choice : result.causes[varying[next]];
        varying.push_back(edge.to);
      }
  }

  bool mayVary(const Value *instruction) const {
    if (instruction->effect() != Effect::Read)
      return !isStateless(instruction->effect()) && !instruction->is(Op::Var) && !instruction->is(Op::Call);
    const Type *source = instruction->operand(0)->type;
    if (!source->isRef())
      return source->isResource() && source->resource->isWritable();
    if (source->space == Space::Function || source->space == Space::ReadOnlyBuffer)
      return false;
    return source->space == Space::Input || !isInvariantLoad(module, instruction);
  }

  void visitCall(const Value *call, uint32_t control) {
    const Ends callee = ends[call->callee];
    link(control, callee.start, Direction::Inward);
    link(callee.outcome, call->id, Direction::Outward);
    for (auto [argument, parameter] : llvm::zip(call->operands, call->callee->body.params)) {
      link(argument->id, parameter->id, Direction::Inward);
      if (argument->type->isRef())
        link(call->id, rootOf(argument)->id);
    }
  }

  void visitInstruction(Value *instruction, uint32_t control) {
    link(control, instruction->id);
    for (const Value *operand : instruction->operands)
      if (operand->isLocal())
        link(operand->id, instruction->id);
    if (instruction->is(Op::Call))
      visitCall(instruction, control);
    else if (instruction->is(Op::Store) && instruction->operand(0)->type->space == Space::Function)
      link(instruction->id, rootOf(instruction->operand(0))->id);
    else if (mayVary(instruction) && !isKnownUniform(*instruction))
      sources.push_back(instruction);
  }

  Flow visitConstruct(const Construct &construct, uint32_t control, unsigned depth) {
    depths[&construct] = depth;
    const bool isLoop = construct.is(Op::Loop);
    uint32_t start = isLoop || construct.is(Op::Block) ? join({control}) : branch(&construct, control);
    uint32_t end = isLoop ? start : join({});
    unsigned furthest = depth;
    for (const Region *region : construct.regions) {
      Flow flow = visit(*region, start, depth);
      link(flow.control, end);
      furthest = std::min(furthest, flow.furthest);
    }
    return {furthest < depth ? end : control, furthest};
  }

  Flow visit(const Region &region, uint32_t control, unsigned depth) {
    unsigned furthest = depth;
    for (Value *instruction : region) {
      result.controls[instruction->id] = control;
      if (instruction->is(Op::NextIf))
        control = branch(instruction, control);
      forEachPassedValue(instruction, [&](const Value *passed, const Value *receiver) {
        link(passed->id, receiver->id);
        link(control, receiver->id);
      });
      if (const Construct *construct = instruction->asConstruct()) {
        Flow flow = visitConstruct(*construct, control, depth + 1);
        control = flow.control;
        furthest = std::min(furthest, flow.furthest);
      } else if (!instruction->isTerminator()) {
        visitInstruction(instruction, control);
      } else if (instruction->target) {
        furthest = std::min(furthest, depths.lookup(instruction->target));
      } else {
        furthest = 0;
        for (const Value *returned : instruction->operands)
          link(join({control, returned->id}), current.outcome);
      }
    }
    return {control, furthest};
  }

  Uniformity &result;
  const Module &module;
  llvm::function_ref<bool(const Value &)> isKnownUniform;
  std::vector<uint32_t> lastEdges;
  std::vector<Edge> edges;
  std::vector<const Value *> sources;
  llvm::DenseMap<uint32_t, const Value *> choices;
  llvm::DenseMap<const Construct *, unsigned> depths;
  llvm::DenseMap<const Function *, Ends> ends;
  Ends current = {};
};

Uniformity::Uniformity(const Module &module, llvm::function_ref<bool(const Value &)> isKnownUniform) {
  const Graph graph(*this, module, isKnownUniform);
}

} // namespace hlslc::ir
