#include "backends/dxil/write/function_printer.h"

#include "backends/dxil/debug/debug_writer.h"
#include "backends/dxil/write/instruction_printer.h"

#include <llvm/ADT/SmallPtrSet.h>

#include <deque>

namespace hlslc::dxil {
namespace {

/// A way into a Join.
struct Edge {
  Block *from;
  /// The branch whose target `slot` this is; null if `from` has no terminator yet.
  Instruction *branch;
  unsigned slot;
  llvm::SmallVector<Value *, 2> arguments;
  const DebugLocation *location = nullptr;
};

/// A place where control meets: a construct's end, a latch or the return. It gets a block once all its edges
/// are known, and only if it needs one.
struct Join {
  std::vector<Edge> edges;
  /// The jumps to it that have no block of their own.
  std::vector<const ir::Value *> skipped;
};

/// Where a jump leads, and with which values.
struct Route {
  Join *join = nullptr;
  llvm::SmallVector<const ir::Value *, 2> arguments;
};

struct OpenConstruct {
  Join end, latch;
  /// Its arguments are in terms of the construct's results. It bypasses `end` if only a jump follows.
  Route exit;
  Block *header = nullptr;
  llvm::SmallVector<Instruction *, 2> phis;
};

bool isJump(const ir::Value *instruction) {
  return instruction->is(ir::Op::Exit) || instruction->is(ir::Op::Continue) ||
         instruction->is(ir::Op::Return);
}

/// The number that dx.controlflow.hints has for a hint, or 0.
uint32_t hintCode(ir::ControlHint hint) {
  return hint == ir::ControlHint::Branch      ? 1
         : hint == ir::ControlHint::Flatten   ? 2
         : hint == ir::ControlHint::ForceCase ? 5
                                              : 0;
}

class FunctionPrinter {
public:
  FunctionPrinter(const ir::Module &module, Symbols &symbols, const ir::Function &source, DebugWriter *debug)
      : symbols(symbols), output(symbols.output), source(source), function(*symbols.function(&source)),
        code(module, symbols, source), debug(debug) {}

  void print() {
    for (auto [param, argument] : llvm::zip(source.body.params, function.arguments))
      code.define(param, argument);
    startBlock();
    printRegion(source.body);
    llvm::SmallVector<Value *> results = arriveAt(returns);
    if (code.block) {
      if (!results.empty() && results[0]->isUndef())
        results[0] = output.zero(results[0]->type);
      code.append(Opcode::Ret, output.voidType, results);
    }
    std::vector<Instruction *> &first = function.blocks.front()->instructions;
    first.insert(first.begin(), code.allocas.begin(), code.allocas.end());
  }

private:
  Block *startBlock() { return code.block = function.blocks.emplace_back(output.createBlock()); }

  /// Ends the current block with a branch whose targets are still to be set.
  Instruction *endBlock(Opcode opcode, llvm::ArrayRef<Value *> operands, unsigned targets) {
    Instruction *branch = code.append(opcode, output.voidType, operands);
    branch->blocks = output.save<Block *>(llvm::SmallVector<Block *>(targets));
    code.block = nullptr;
    return branch;
  }

  void printRegion(const ir::Region &region) {
    for (ir::Value *instruction = region.first; instruction && code.block; instruction = instruction->next) {
      if (debug)
        debug->printBefore(*instruction, code);
      if (ir::Construct *construct = instruction->asConstruct())
        printConstruct(*construct);
      else if (instruction->isTerminator())
        printTerminator(instruction);
      else
        code.print(instruction);
    }
  }

  // Jumps.

  /// Whether the instruction is a jump that the edges before it may make in its place.
  bool canSkip(const ir::Value *instruction) const {
    return isJump(instruction) && !(debug && debug->needsBlock(*instruction));
  }

  void skip(const ir::Value *jump, Join &join) {
    if (debug)
      join.skipped.push_back(jump);
  }

  Route routeOut(const ir::Construct *construct, llvm::ArrayRef<ir::Value *> results) {
    Route route = open.lookup(construct)->exit;
    for (const ir::Value *&argument : route.arguments)
      if (argument->is(ir::Op::Result) && argument->target == construct)
        argument = results[argument->imm];
    return route;
  }

  Route routeOf(const ir::Value *jump) {
    if (jump->is(ir::Op::Exit))
      return routeOut(jump->target, jump->operands);
    return {jump->is(ir::Op::Return) ? &returns : &open.lookup(jump->target)->latch,
            {jump->operands.begin(), jump->operands.end()}};
  }

  void addEdge(const Route &route, Block *from, Instruction *branch = nullptr, unsigned slot = 0) {
    Edge &edge = route.join->edges.emplace_back(Edge{from, branch, slot, {}, code.location});
    for (const ir::Value *argument : route.arguments)
      edge.arguments.push_back(code.valueOf(argument));
  }

  /// Goes on printing at a join, and gives the values that arrive there.
  llvm::SmallVector<Value *> arriveAt(Join &join) {
    code.block = nullptr;
    if (join.edges.empty())
      return {};
    if (debug)
      debug->noteSkipped(join.skipped);
    llvm::SmallVector<Value *> values(llvm::ArrayRef(join.edges.front().arguments));
    if (join.edges.size() == 1 && !join.edges.front().branch) {
      code.block = join.edges.front().from;
      code.location = join.edges.front().location;
      return values;
    }
    llvm::SmallVector<Block *> predecessors;
    for (Edge &edge : join.edges) {
      predecessors.push_back(code.block = edge.from);
      code.location = edge.location;
      if (!edge.branch)
        edge.branch = endBlock(Opcode::Br, {}, 1);
    }
    startBlock();
    for (const Edge &edge : join.edges)
      edge.branch->blocks[edge.slot] = code.block;
    for (auto [index, value] : llvm::enumerate(values)) {
      llvm::SmallVector<Value *> incoming;
      for (const Edge &edge : join.edges)
        incoming.push_back(edge.arguments[index]);
      if (llvm::all_equal(incoming))
        continue;
      Instruction *phi = code.append(Opcode::Phi, value->type, incoming);
      phi->blocks = output.save<Block *>(predecessors);
      value = phi;
    }
    return values;
  }

  void define(llvm::ArrayRef<ir::Value *> sources, llvm::ArrayRef<Value *> values) {
    for (auto [value, printed] : llvm::zip(sources, values))
      code.define(value, printed);
  }

  void printTerminator(const ir::Value *terminator) {
    Block *from = code.block;
    if (isJump(terminator)) {
      addEdge(routeOf(terminator), from);
      code.block = nullptr;
    } else if (terminator->is(ir::Op::Next)) {
      closeLoop(terminator, from, endBlock(Opcode::Br, {}, 1), 0);
    } else if (terminator->is(ir::Op::NextIf)) {
      Instruction *branch = endBlock(Opcode::Br, code.operandOf(terminator->operand(0)), 2);
      closeLoop(terminator, from, branch, 0);
      addEdge(routeOut(terminator->target, ir::exitValues(terminator)), from, branch, 1);
    } else {
      code.appendOperation(terminator->is(ir::Op::IgnoreHit) ? Op::IgnoreHit : Op::AcceptHitAndEndSearch,
                           nullptr, {});
      endBlock(Opcode::Unreachable, {}, 0);
    }
  }

  // Constructs.

  void printConstruct(const ir::Construct &construct) {
    // Kept off the stack, as constructs nest deeply.
    OpenConstruct &state = stack.emplace_back();
    // A loop keeps an exit block of its own, as it has in DXC's output.
    if (canSkip(construct.next) && !construct.is(ir::Op::Loop)) {
      state.exit = routeOf(construct.next);
      skip(construct.next, *state.exit.join);
    } else {
      state.exit = {&state.end, {construct.results.begin(), construct.results.end()}};
    }
    open[&construct] = &state;
    if (construct.is(ir::Op::Loop))
      printLoop(construct, state);
    else if (construct.is(ir::Op::Block))
      printRegion(construct.body());
    else
      printBranch(construct);
    define(construct.results, arriveAt(state.end));
    open.erase(&construct);
    stack.pop_back();
  }

  /// Ends the block with the branch of an If or a Switch. A switch's first target is its default.
  Instruction *startBranch(const ir::Construct &construct) {
    llvm::SmallVector<Value *> operands = {code.operandOf(construct.operand(0))};
    for (const ir::Region *arm : construct.regions)
      for (uint64_t value : arm->cases)
        operands.push_back(output.scalar(operands[0]->type, value));
    bool isIf = construct.is(ir::Op::If);
    Instruction *branch =
        endBlock(isIf ? Opcode::Br : Opcode::Switch, operands, isIf ? 2 : unsigned(operands.size()));
    if (uint32_t number = hintCode(construct.hint()))
      attachHint(branch, "dx.controlflow.hints",
                 {output.string("dx.controlflow.hints"), output.metadata(output.int32(number))});
    return branch;
  }

  void printBranch(const ir::Construct &construct) {
    Block *from = code.block;
    Instruction *branch = startBranch(construct);
    bool isIf = construct.is(ir::Op::If);
    unsigned nextSlot = isIf ? 0 : 1;
    // A phi tells edges apart by their blocks, so one arm at most may go straight to each join.
    llvm::SmallPtrSet<const Join *, 2> reached;
    for (const ir::Region *arm : construct.regions) {
      bool isDefault = !isIf && arm == construct.regions.back();
      unsigned count = isIf || isDefault ? 1 : unsigned(arm->cases.size());
      unsigned first = isDefault ? 0 : std::exchange(nextSlot, nextSlot + count);
      if (count == 0 ||
          (canSkip(arm->first) && jumpDirectly(arm->first, reached, {from, branch, first}, count)))
        continue;
      std::fill_n(&branch->blocks[first], count, startBlock());
      printRegion(*arm);
    }
  }

  bool jumpDirectly(const ir::Value *jump, llvm::SmallPtrSetImpl<const Join *> &reached, const Edge &first,
                    unsigned count) {
    Route route = routeOf(jump);
    if (!reached.insert(route.join).second)
      return false;
    skip(jump, *route.join);
    for (unsigned i = 0; i < count; ++i)
      addEdge(route, first.from, first.branch, first.slot + i);
    return true;
  }

  void printLoop(const ir::Construct &loop, OpenConstruct &state) {
    Block *preheader = code.block;
    Instruction *entry = endBlock(Opcode::Br, {}, 1);
    entry->blocks[0] = state.header = startBlock();
    for (auto [param, initial] : llvm::zip_equal(loop.body().params, loop.operands)) {
      Instruction *phi = code.append(Opcode::Phi, symbols.type(param->type), code.valueOf(initial));
      phi->blocks = output.save<Block *>(preheader);
      code.define(param, state.phis.emplace_back(phi));
    }
    printRegion(loop.body());
    printLatch(loop, state.latch);
  }

  void printLatch(const ir::Construct &loop, Join &latch) {
    const ir::Region &region = loop.latch();
    if (region.first->is(ir::Op::Next) && latch.edges.size() == 1 && latch.edges[0].branch) {
      const Edge &edge = latch.edges[0];
      define(region.params, edge.arguments);
      return closeLoop(region.first, edge.from, edge.branch, edge.slot);
    }
    define(region.params, arriveAt(latch));
    printRegion(region);
  }

  /// Makes target `slot` of `branch` the loop's back edge.
  void closeLoop(const ir::Value *next, Block *from, Instruction *branch, unsigned slot) {
    OpenConstruct &state = *open.lookup(next->target);
    branch->blocks[slot] = state.header;
    for (auto [phi, value] : llvm::zip_equal(state.phis, ir::nextValues(next))) {
      phi->operands = output.save<Value *>({phi->operands[0], code.valueOf(value)});
      phi->blocks = output.save<Block *>({phi->blocks[0], from});
    }
    if (next->target->hint() == ir::ControlHint::DontUnroll)
      attachHint(branch, "llvm.loop", output.node(output.string("llvm.loop.unroll.disable")));
  }

  /// Hints are nodes that start with themselves.
  void attachHint(Instruction *branch, llvm::StringRef kind, llvm::ArrayRef<Metadata *> contents) {
    llvm::SmallVector<Metadata *, 3> operands = {nullptr};
    llvm::append_range(operands, contents);
    Metadata *node = output.distinctNode(operands);
    node->operands[0] = node;
    output.attach(branch, output.metadataKind(kind), node);
  }

  Symbols &symbols;
  Module &output;
  const ir::Function &source;
  Function &function;
  InstructionPrinter code;
  DebugWriter *debug;
  Join returns;
  std::deque<OpenConstruct> stack;
  llvm::DenseMap<const ir::Construct *, OpenConstruct *> open;
};

} // namespace

void printFunction(const ir::Module &module, Symbols &symbols, const Routine &routine, DebugWriter *debug) {
  for (auto [payload, argument] :
       llvm::zip(routine.rayPayloads(), symbols.function(&routine.function)->arguments))
    symbols.bind(payload, argument);
  FunctionPrinter(module, symbols, routine.function,
                  debug && debug->enter(routine.function) ? debug : nullptr)
      .print();
}

} // namespace hlslc::dxil
