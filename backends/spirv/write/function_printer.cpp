#include "backends/spirv/write/function_printer.h"

#include "backends/spirv/target_ops.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

/// The Exit or Continue that is all that the region holds, or null.
Value *soleJump(const Region &region) {
  return region.first->is(Op::Exit) || region.first->is(Op::Continue) ? region.first : nullptr;
}

uint32_t controlMask(const Construct *construct) {
  switch (construct->hint()) {
  case ControlHint::Flatten: return spv::SelectionControlFlattenMask;
  case ControlHint::Branch: return spv::SelectionControlDontFlattenMask;
  case ControlHint::Unroll: return spv::LoopControlUnrollMask;
  case ControlHint::DontUnroll: return spv::LoopControlDontUnrollMask;
  case ControlHint::None:
  case ControlHint::ForceCase:
  case ControlHint::Call: break;
  }
  return 0;
}

/// Writes the tree of regions as blocks, merges and phis.
class FunctionPrinter {
public:
  explicit FunctionPrinter(ModuleTables &tables)
      : tables(tables), writer(tables.writer), types(tables.types), printer(tables), code(printer.code) {}

  FunctionUses run(const Function &function) {
    types.loc = function.loc;
    WordList signature{types.value(function.returnType)};
    for (const Value *param : function.body.params)
      signature.push_back(types.value(param->type));
    Section &out = writer.functions;
    Id id = tables.functionId(function);
    writer.name(id, function.name);
    out.add(spv::OpFunction,
            {signature[0], id,
             function.noInline ? spv::FunctionControlDontInlineMask : spv::FunctionControlMaskNone,
             writer.type(spv::OpTypeFunction, signature)});
    for (const Value *param : function.body.params) {
      Id paramId = writer.newId();
      out.add(spv::OpFunctionParameter, {types.value(param->type), paramId});
      printer.define(param, paramId);
    }
    if (!function.isExternal) {
      block = writer.newId();
      out.add(spv::OpLabel, {block});
      if (tables.debug)
        tables.debug->beginFunction(code, function);
      printInstructions(function.body);
      out.append(printer.locals);
      out.append(code);
    }
    out.add(spv::OpFunctionEnd);
    return std::move(printer.uses);
  }

private:
  /// A block where paths meet.
  struct Join {
    Id label = 0;
    WordList predecessors;
    WordList values; ///< Those from each predecessor in turn.
  };

  struct Frame {
    const Construct *construct;
    Join end; ///< Without a label, the construct's one exit just falls through.
    Join latch;
    Id header = 0;
    llvm::SmallVector<size_t, 4> backEdgeSlots; ///< Where each of the header's phis lacks its second pair.
  };

  void beginBlock(Id label) {
    printer.beginBlock(label);
    block = label;
  }

  void endBlock(spv::Op opcode, Words operands = {}) {
    code.add(opcode, operands);
    block = 0;
  }

  /// Records an edge from the current block, and gives the label to branch to.
  Id arrive(Join &join, llvm::ArrayRef<Value *> values) {
    join.predecessors.push_back(block);
    for (Value *value : values)
      join.values.push_back(printer.operand(value));
    return join.label;
  }

  Id arrive(const Value *jump) {
    Frame &frame = *frames.lookup(jump->target);
    return arrive(jump->is(Op::Exit) ? frame.end : frame.latch, jump->operands);
  }

  void beginJoin(const Join &join, llvm::ArrayRef<Value *> results) {
    beginBlock(join.label);
    if (join.predecessors.empty())
      return endBlock(spv::OpUnreachable);
    for (auto [index, result] : llvm::enumerate(results)) {
      WordList pairs;
      bool differs = false;
      for (auto [edge, predecessor] : llvm::enumerate(join.predecessors)) {
        pairs.append({join.values[edge * results.size() + index], predecessor});
        differs |= pairs[2 * edge] != pairs[0];
      }
      printer.define(result, differs ? phi(result, pairs) : pairs[0]);
    }
  }

  Id phi(const Value *result, Words pairs) {
    Id id = writer.newId();
    code.add(spv::OpPhi, {types.value(result->type), id}, pairs);
    printer.decorateResult(result, id);
    return id;
  }

  /// A loop's header holds the start of its body, up to the first branch. This goes just before that.
  bool declareLoop() {
    Frame *loop = std::exchange(undeclaredLoop, nullptr);
    if (loop)
      code.add(spv::OpLoopMerge, {loop->end.label, loop->latch.label, controlMask(loop->construct)});
    return loop;
  }

  void leaveLoopHeader() {
    if (!declareLoop())
      return;
    Id body = writer.newId();
    endBlock(spv::OpBranch, {body});
    beginBlock(body);
  }

  void printInstructions(const Region &region) {
    for (Value *instruction = region.first; instruction && block; instruction = instruction->next) {
      printer.markVariables(instruction);
      if (Construct *construct = instruction->asConstruct()) {
        printConstruct(construct);
      } else if (instruction->isTerminator()) {
        printTerminator(instruction);
      } else if (endsInvocation(instruction)) {
        leaveLoopHeader();
        printer.print(instruction);
        block = 0;
      } else {
        printer.print(instruction);
      }
    }
  }

  void printRegion(Id label, const Region &region) {
    beginBlock(label);
    printer.openScope();
    printInstructions(region);
    printer.closeScope();
  }

  void printConstruct(const Construct *construct) {
    Frame frame{construct};
    frames[construct] = &frame;
    printer.markLine(construct->loc);
    if (construct->is(Op::If) && printConditionalJump(construct))
      return;
    leaveLoopHeader();
    if (depth++ == MaxControlFlowDepth)
      tables.compilation.diagnostics.error(
          construct->loc,
          fmt::format("control flow is nested deeper than SPIR-V's limit of {}", MaxControlFlowDepth));
    frame.end.label = writer.newId();
    if (construct->is(Op::If))
      printIf(frame);
    else if (construct->is(Op::Loop))
      printLoop(frame);
    else
      printSwitch(frame);
    --depth;
    // Every path through a continue construct must reach its back edge.
    if (latchDepth != 0 && construct->is(Op::Loop) && frame.end.predecessors.empty())
      tables.compilation.diagnostics.error(
          construct->loc,
          "in SPIR-V, a loop that never ends cannot run in another loop's increment or closing test");
    beginJoin(frame.end, construct->results);
  }

  /// An If with one side that only breaks or continues needs no merge block. Returns whether it is one.
  bool printConditionalJump(const Construct *construct) {
    auto leaves = [&](const Value *jump) { return jump && jump->target != construct; };
    Value *jumps[] = {soleJump(construct->thenRegion()), soleJump(construct->elseRegion())};
    if (!leaves(jumps[0]) && !leaves(jumps[1]))
      return false;
    unsigned side = leaves(jumps[0]) ? 0 : 1, other = 1 - side;
    bool bothLeave =
        leaves(jumps[other]) && (jumps[0]->op != jumps[1]->op || jumps[0]->target != jumps[1]->target);
    Id labels[2];
    labels[side] = arrive(jumps[side]);
    labels[other] = bothLeave ? arrive(jumps[other]) : writer.newId();
    declareLoop();
    endBlock(spv::OpBranchConditional, {printer.operand(construct->operand(0)), labels[0], labels[1]});
    if (!bothLeave) {
      beginBlock(labels[other]);
      printInstructions(*construct->regions[other]);
    }
    return true;
  }

  /// A label for each region. One that only exits the construct needs no block, but a phi could not tell two
  /// such apart.
  WordList labelRegions(Frame &frame) {
    WordList labels(frame.construct->regions.size());
    for (size_t index = labels.size(); index-- > 0;) {
      Value *jump = soleJump(*frame.construct->regions[index]);
      bool isDirect = jump && jump->target == frame.construct && frame.end.predecessors.empty();
      labels[index] = isDirect ? arrive(jump) : writer.newId();
    }
    return labels;
  }

  void printRegions(const Frame &frame, Words labels) {
    for (auto [label, region] : llvm::zip(labels, frame.construct->regions))
      if (label != frame.end.label)
        printRegion(label, *region);
  }

  void printIf(Frame &frame) {
    WordList labels = labelRegions(frame);
    code.add(spv::OpSelectionMerge, {frame.end.label, controlMask(frame.construct)});
    endBlock(spv::OpBranchConditional, {printer.operand(frame.construct->operand(0)), labels[0], labels[1]});
    printRegions(frame, labels);
  }

  /// A Block is a switch that has only its default.
  void printSwitch(Frame &frame) {
    const Construct *construct = frame.construct;
    WordList labels = labelRegions(frame);
    Value *selector = construct->is(Op::Switch) ? construct->operand(0) : nullptr;
    WordList operands{selector ? printer.operand(selector) : writer.uintConstant(0), labels.back()};
    size_t caseCount = 0;
    for (auto [label, arm] : llvm::zip(labels, construct->regions.drop_back()))
      for (uint64_t bits : arm->cases) {
        TypeTable::appendLiteral(operands, tables.compilation.module.constant(selector->type, bits));
        operands.push_back(label);
        if (caseCount++ == MaxSwitchCases)
          tables.compilation.diagnostics.error(
              construct->loc,
              fmt::format("an arm of a switch has more than SPIR-V's limit of {} cases", MaxSwitchCases));
      }
    code.add(spv::OpSelectionMerge, {frame.end.label, controlMask(construct)});
    endBlock(spv::OpSwitch, operands);
    printRegions(frame, labels);
  }

  void printLoop(Frame &frame) {
    const Construct *loop = frame.construct;
    frame.header = writer.newId();
    frame.latch.label = writer.newId();
    Id entry = block;
    endBlock(spv::OpBranch, {frame.header});
    beginBlock(frame.header);
    for (auto [param, initial] : llvm::zip(loop->body().params, loop->operands)) {
      printer.define(param, phi(param, {printer.operand(initial), entry, 0, 0}));
      frame.backEdgeSlots.push_back(code.words.size() - 2);
    }
    undeclaredLoop = &frame;
    printer.openScope();
    printInstructions(loop->body());
    printer.closeScope();

    if (frame.latch.predecessors.empty()) {
      // A loop that never repeats must still have its back edge.
      beginBlock(frame.latch.label);
      fillBackEdge(frame, loop->operands);
      return endBlock(spv::OpBranch, {frame.header});
    }
    beginJoin(frame.latch, loop->latch().params);
    printer.openScope();
    ++latchDepth;
    printInstructions(loop->latch());
    --latchDepth;
    printer.closeScope();
  }

  void fillBackEdge(const Frame &frame, llvm::ArrayRef<Value *> values) {
    for (auto [slot, value] : llvm::zip(frame.backEdgeSlots, values)) {
      code.words[slot] = printer.operand(value);
      code.words[slot + 1] = block;
    }
  }

  void printJump(Value *jump) {
    Frame &frame = *frames.lookup(jump->target);
    if (!frame.end.label) {
      for (auto [result, value] : llvm::zip(frame.construct->results, jump->operands))
        printer.define(result, printer.operand(value));
      return;
    }
    Id label = arrive(jump);
    declareLoop();
    endBlock(spv::OpBranch, {label});
  }

  void printTerminator(Value *terminator) {
    if (tables.debug)
      printer.markLine(terminator->loc);
    if (terminator->is(Op::Exit) || terminator->is(Op::Continue))
      return printJump(terminator);
    if (terminator->is(Op::Next) || terminator->is(Op::NextIf)) {
      Frame &frame = *frames.lookup(terminator->target);
      fillBackEdge(frame, nextValues(terminator));
      if (terminator->is(Op::Next))
        return endBlock(spv::OpBranch, {frame.header});
      return endBlock(spv::OpBranchConditional, {printer.operand(terminator->operand(0)), frame.header,
                                                 arrive(frame.end, exitValues(terminator))});
    }
    leaveLoopHeader();
    printer.markLine(terminator->loc);
    if (!terminator->is(Op::Return))
      endBlock(terminator->is(Op::IgnoreHit) ? spv::OpIgnoreIntersectionKHR : spv::OpTerminateRayKHR);
    else if (terminator->operands.empty())
      endBlock(spv::OpReturn);
    else
      endBlock(spv::OpReturnValue, {printer.operand(terminator->operand(0))});
  }

  ModuleTables &tables;
  ModuleWriter &writer;
  TypeTable &types;
  InstructionPrinter printer;
  Section &code;
  llvm::DenseMap<const Construct *, Frame *> frames;
  Frame *undeclaredLoop = nullptr;
  Id block = 0; ///< The one being written; 0 where nothing can run.
  unsigned depth = 0;
  unsigned latchDepth = 0;
};

} // namespace

FunctionUses printFunction(ModuleTables &tables, const Function &function) {
  return FunctionPrinter(tables).run(function);
}

} // namespace hlslc::spirv
