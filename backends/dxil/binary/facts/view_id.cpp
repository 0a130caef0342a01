#include "backends/dxil/binary/facts/view_id.h"

#include "backends/dxil/binary/facts/dominators.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/model/operations.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {

namespace {

constexpr uint32_t MaxScalars = 128, MaxStreams = 4;

uint32_t scalarIndex(const SignatureElement &element, uint32_t row, uint32_t column) {
  return (element.startRow + row) * 4 + element.startColumn + column;
}

uint32_t scalarCount(const Signature &signature, uint32_t stream) {
  uint32_t count = 0;
  for (const SignatureElement &element : signature)
    if (element.isAllocated() && element.stream == stream)
      count = std::max(count, scalarIndex(element, element.rows - 1, element.columns - 1) + 1);
  return count;
}

uint32_t streamCount(const ShaderInfo &info) { return info.kind == ShaderKind::Geometry ? MaxStreams : 1; }

/// The count that precedes a table in the encoding: that of the signature which only this table has.
uint32_t leadingCount(const ShaderInfo &info, size_t index, const DependencyTable &table) {
  return info.kind == ShaderKind::Domain && index == 1 ? table.inputCount : table.outputCount;
}

/// A graph of what can affect what, through which sets of sources flow.
class Flow {
public:
  Flow(uint32_t nodeCount, uint32_t sourceCount)
      : words((sourceCount + 63) / 64), sets(size_t(nodeCount) * words), firstEdge(nodeCount, NoNode),
        pending(nodeCount) {}

  void addEdge(uint32_t from, uint32_t to) {
    edges.push_back({to, firstEdge[from]});
    firstEdge[from] = edges.size() - 1;
  }

  void addSource(uint32_t node, uint32_t source) {
    sets[size_t(node) * words + source / 64] |= uint64_t(1) << source % 64;
    pending.set(node);
  }

  void propagate() {
    for (int node = pending.find_first(); node >= 0;) {
      pending.reset(node);
      for (uint32_t edge = firstEdge[node]; edge != NoNode; edge = edges[edge].next)
        for (uint32_t word = 0; word < words; ++word) {
          uint64_t &target = sets[size_t(edges[edge].to) * words + word];
          if (uint64_t added = sets[size_t(node) * words + word] & ~target) {
            target |= added;
            pending.set(edges[edge].to);
          }
        }
      node = pending.find_next(node);
      if (node < 0)
        node = pending.find_first();
    }
  }

  bool reaches(uint32_t source, uint32_t node) const {
    return sets[size_t(node) * words + source / 64] >> source % 64 & 1;
  }

private:
  struct Edge {
    uint32_t to, next;
  };
  uint32_t words;
  std::vector<uint64_t> sets;
  std::vector<uint32_t> firstEdge;
  std::vector<Edge> edges;
  llvm::BitVector pending;
};

/// The graph's nodes are the values, then whether each block runs, then the output scalars. A variable's node
/// stands for its contents, and a function's for its result. The sources are the input scalars, then the
/// patch constants that a domain shader reads, then SV_ViewID.
class DependencyAnalysis {
public:
  DependencyAnalysis(const Module &module, const ShaderInfo &info, std::vector<DependencyTable> &tables)
      : module(module), info(info), tables(tables), inputCount(tables[0].inputCount),
        viewIdSource(inputCount + (info.kind == ShaderKind::Domain ? tables[1].inputCount : 0)),
        flow(outputNode(tables.size(), 0), viewIdSource + 1), position(module.blockCount()),
        definingBlock(module.valueCount()) {}

  void run() {
    for (const Function *function : module.functions)
      if (!function->isDeclaration())
        addFunction(*function);
    flow.propagate();
    for (auto [index, table] : llvm::enumerate(tables)) {
      bool fromPatchConstants = info.kind == ShaderKind::Domain && index == 1;
      for (uint32_t output = 0; output < table.outputCount; ++output) {
        uint32_t node = outputNode(fromPatchConstants ? 0 : index, output), bit = 1U << output % 32;
        if (!table.onViewId.empty() && flow.reaches(viewIdSource, node))
          table.onViewId[output / 32] |= bit;
        for (uint32_t input = 0; input < table.inputCount; ++input)
          if (flow.reaches(fromPatchConstants ? inputCount + input : input, node))
            table.onInputs[input * table.maskWords() + output / 32] |= bit;
      }
    }
  }

private:
  uint32_t blockNode(const Block *block) const { return module.valueCount() + block->id; }
  uint32_t outputNode(uint32_t table, uint32_t scalar) const {
    return module.valueCount() + module.blockCount() + table * MaxScalars + scalar;
  }

  void dependOn(uint32_t node, const Value *value) {
    if (value->kind == ValueKind::Expression)
      value = rootOfPointer(value);
    if (!value->isConstant())
      flow.addEdge(value->id, node);
  }

  void addControlFlow(const Function &function) {
    uint32_t exit = function.blocks.size();
    for (auto [index, block] : llvm::enumerate(function.blocks))
      position[block->id] = index;
    Adjacency successors(exit + 1), predecessors(exit + 1);
    auto connect = [&](uint32_t from, uint32_t to) {
      successors[from].push_back(to);
      predecessors[to].push_back(from);
    };
    for (auto [index, block] : llvm::enumerate(function.blocks)) {
      for (const Block *target : block->terminator()->blocks)
        connect(index, position[target->id]);
      if (successors[index].empty())
        connect(index, exit);
      for (const Instruction *instruction : block->instructions)
        definingBlock[instruction->id] = index;
    }
    dominators = immediateDominators(successors, predecessors, 0);
    std::vector<uint32_t> postDominators = immediateDominators(predecessors, successors, exit);
    // A branch decides whether the blocks between it and its post-dominator run.
    for (auto [index, block] : llvm::enumerate(function.blocks))
      for (uint32_t successor : successors[index])
        for (uint32_t node = successor; node < exit && node != postDominators[index];
             node = postDominators[node])
          flow.addEdge(block->terminator()->id, blockNode(function.blocks[node]));
  }

  /// A constant has no block whose running could matter. The validator takes it to be defined in the highest
  /// dominator of its edge from which no other value of the phi can come.
  void addConstantsOfPhi(const Function &function, const Instruction &phi, uint32_t block) {
    if (llvm::none_of(phi.operands, [](const Value *value) { return value->isConstant(); }))
      return;
    uint32_t top = dominators[block];
    llvm::SmallDenseMap<uint32_t, const Value *, 8> offered; // Null where several values compete.
    for (auto [value, from] : llvm::zip_equal(phi.operands, phi.blocks))
      offered.insert({position[from->id], value});
    for (auto [value, from] : llvm::zip_equal(phi.operands, phi.blocks))
      for (uint32_t node = position[from->id];
           node != top && node != definingBlock[value->id] && dominators[node] != NoNode;) {
        node = dominators[node];
        if (auto [entry, isNew] = offered.insert({node, value}); !isNew) {
          if (entry->second && entry->second != value &&
              !(entry->second->isConstant() && value->isConstant()))
            entry->second = nullptr;
          break;
        }
      }
    for (auto [value, from] : llvm::zip_equal(phi.operands, phi.blocks)) {
      if (!value->isConstant())
        continue;
      uint32_t highest = position[from->id];
      for (uint32_t node = highest; node != NoNode && offered.lookup(node) == value; node = dominators[node])
        highest = node == top ? 0 : node; // Nothing competes above the phi's own dominator.
      flow.addEdge(blockNode(function.blocks[highest]), phi.id);
    }
  }

  void addAccess(const SignatureAccess &access, const Instruction &call, const Block *block) {
    const Signature &signature = signatureOf(info.entryPoints[0], access.signature);
    if (access.element >= signature.size())
      return;
    const SignatureElement &element = signature[access.element];
    uint32_t table = access.signature == SignatureAccess::PatchConstants ? 1 : element.stream;
    if (!element.isAllocated() || access.column >= element.columns || table >= tables.size())
      return;
    for (uint32_t row = 0; row < element.rows; ++row) {
      uint32_t scalar = scalarIndex(element, row, access.column);
      if (access.row.value_or(row) != row)
        continue;
      if (access.stored) {
        dependOn(outputNode(table, scalar), access.stored);
        flow.addEdge(blockNode(block), outputNode(table, scalar));
      } else if (access.signature == SignatureAccess::Outputs) {
        flow.addEdge(outputNode(0, scalar), call.id);
      } else if (access.signature == SignatureAccess::Inputs && scalar < inputCount) {
        flow.addSource(call.id, scalar);
      } else if (access.signature == SignatureAccess::PatchConstants && inputCount + scalar < viewIdSource) {
        flow.addSource(call.id, inputCount + scalar);
      }
    }
  }

  void addInstruction(const Function &function, const Instruction &instruction, const Block *block) {
    for (const Value *operand : instruction.operands)
      dependOn(instruction.id, operand);
    if (block != function.blocks[0])
      flow.addEdge(blockNode(block), instruction.id);
    switch (instruction.opcode) {
    case Opcode::Phi: return addConstantsOfPhi(function, instruction, position[block->id]);
    case Opcode::Store: return flow.addEdge(instruction.id, rootOfPointer(instruction.operands[1])->id);
    case Opcode::AtomicRmw:
    case Opcode::CmpXchg: return flow.addEdge(instruction.id, rootOfPointer(instruction.operands[0])->id);
    case Opcode::Ret: return flow.addEdge(instruction.id, function.id);
    case Opcode::Call:
      if (std::optional<SignatureAccess> access = signatureAccessOf(instruction))
        addAccess(*access, instruction, block);
      else if (operationOf(instruction) == Op::ViewID)
        flow.addSource(instruction.id, viewIdSource);
      else if (!instruction.callee->isDeclaration())
        flow.addEdge(instruction.callee->id, instruction.id);
      return;
    default: return;
    }
  }

  void addFunction(const Function &function) {
    addControlFlow(function);
    for (const Block *block : function.blocks)
      for (const Instruction *instruction : block->instructions)
        addInstruction(function, *instruction, block);
  }

  const Module &module;
  const ShaderInfo &info;
  std::vector<DependencyTable> &tables;
  uint32_t inputCount, viewIdSource;
  Flow flow;
  // Blocks are numbered by their position in the function.
  std::vector<uint32_t> position, definingBlock, dominators;
};

} // namespace

std::optional<SignatureAccess> signatureAccessOf(const Instruction &instruction) {
  std::optional<Op> op = operationOf(instruction);
  if (!op)
    return std::nullopt;
  SignatureAccess::Which which = SignatureAccess::PatchConstants;
  switch (*op) {
  case Op::LoadInput: which = SignatureAccess::Inputs; break;
  case Op::LoadOutputControlPoint:
  case Op::StoreOutput:
  case Op::StoreVertexOutput: which = SignatureAccess::Outputs; break;
  case Op::LoadPatchConstant:
  case Op::StorePatchConstant:
  case Op::StorePrimitiveOutput: break;
  default: return std::nullopt;
  }
  std::optional<uint32_t> element = constantOf(instruction.operands[1]),
                          column = constantOf(instruction.operands[3]);
  if (!element || !column || *column > 3)
    return std::nullopt;
  return SignatureAccess{which, *element, constantOf(instruction.operands[2]), *column,
                         instruction.type->isVoid() ? instruction.operands[4] : nullptr};
}

std::vector<DependencyTable> emptyDependencies(const ShaderInfo &info) {
  if (info.isLibrary() || info.kind == ShaderKind::Compute)
    return {};
  const EntryPoint &entry = info.entryPoints[0];
  std::vector<DependencyTable> tables;
  auto add = [&](uint32_t inputs, uint32_t outputs, bool hasViewIdMask) {
    DependencyTable table{inputs, outputs};
    table.onViewId.resize(hasViewIdMask && info.shaderFlags & ShaderFlags::ViewId ? table.maskWords() : 0);
    table.onInputs.resize(size_t(inputs) * table.maskWords());
    tables.push_back(std::move(table));
  };
  uint32_t inputs = scalarCount(entry.inputs, 0), patchConstants = scalarCount(entry.patchConstants, 0);
  for (uint32_t stream = 0; stream < streamCount(info); ++stream)
    add(inputs, scalarCount(entry.outputs, stream), true);
  if (info.kind == ShaderKind::Hull || info.kind == ShaderKind::Mesh)
    add(inputs, patchConstants, true);
  else if (info.kind == ShaderKind::Domain)
    add(patchConstants, tables[0].outputCount, false);
  return tables;
}

std::vector<DependencyTable> computeDependencies(const Module &module, const ShaderInfo &info) {
  std::vector<DependencyTable> tables = emptyDependencies(info);
  if (llvm::any_of(tables, [](const DependencyTable &table) {
        return !table.onViewId.empty() || !table.onInputs.empty();
      }))
    DependencyAnalysis(module, info, tables).run();
  return tables;
}

std::vector<uint32_t> encodeDependencies(const ShaderInfo &info, llvm::ArrayRef<DependencyTable> tables) {
  if (tables.empty())
    return {};
  std::vector<uint32_t> words{tables[0].inputCount};
  for (auto [index, table] : llvm::enumerate(tables)) {
    words.push_back(leadingCount(info, index, table));
    llvm::append_range(words, table.onViewId);
    llvm::append_range(words, table.onInputs);
  }
  return words;
}

std::optional<std::vector<DependencyTable>> decodeDependencies(const ShaderInfo &info) {
  std::vector<DependencyTable> tables = emptyDependencies(info);
  if (info.viewIdState.empty())
    return tables;
  if (encodeDependencies(info, tables).size() != info.viewIdState.size())
    return std::nullopt;
  const uint32_t *next = info.viewIdState.data() + 1;
  for (DependencyTable &table : tables) {
    ++next;
    for (uint32_t &word : llvm::concat<uint32_t>(table.onViewId, table.onInputs))
      word = *next++;
  }
  return tables;
}

} // namespace hlslc::dxil
