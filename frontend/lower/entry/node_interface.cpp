#include "frontend/lower/entry/node_interface.h"

#include "frontend/intrinsics/work_graphs.h"
#include "frontend/lower/entry/entry_attributes.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::lower {

namespace {

using ast::AttrKind;
using ir::NodeKind;
using ir::NodeLaunch;
using ir::NodePort;

constexpr int64_t MaxGridSide = 65535, MaxGridGroups = (1 << 24) - 1, MaxRecursionDepth = 32;

struct OutputLimits {
  uint64_t maxRecords, maxBytes;
};
constexpr OutputLimits OfGroup = {256, 32768}, OfThread = {8, 128};

std::string launchName(NodeLaunch launch) { return enumName(launch).lower(); }

bool isOutputParameter(const ast::VarDecl *param) {
  std::optional<NodeKind> kind = intrinsics::nodeKindOf(param->type);
  return kind && isOutput(*kind);
}

class NodeReader {
public:
  NodeReader(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry)
      : program(program), decl(decl), entry(entry), node(entry.node) {}

  void run() {
    if (!intrinsics::hasShaderModel(program.language, 8))
      return program.error(decl->loc, "a node needs shader model 6.8; compile it as lib_6_8");
    if (!readLaunch())
      return;
    node.id = idOf(decl->attr(AttrKind::NodeId), entry.name);
    node.sharesInputOf = idOf(decl->attr(AttrKind::NodeShareInputOf), "");
    node.isProgramEntry = decl->attr(AttrKind::NodeIsProgramEntry);
    if (const ast::Attr *index = decl->attr(AttrKind::NodeLocalRootArgumentsTableIndex))
      if (uint32_t value = number(*index, 0, -1, UINT32_MAX); value != UINT32_MAX)
        node.localRootIndex = value;
    if (const ast::Attr *depth = decl->attr(AttrKind::NodeMaxRecursionDepth))
      node.maxRecursionDepth = number(*depth, 0, 0, MaxRecursionDepth);
    for (const ast::VarDecl *param : decl->params)
      readParameter(param);
    readGrids();
    if (!program.diagnostics.hasErrors())
      checkOutputLimits();
  }

private:
  uint32_t number(const ast::Attr &attr, unsigned index, int64_t low, int64_t high) {
    const ast::AttrArg &arg = attr.args[index];
    if (!program.constants.valueOf(arg.expr))
      program.error(attr.loc, "this attribute of a node cannot take a specialisation constant");
    else if (arg.integer < low || arg.integer > high)
      program.error(attr.loc, fmt::format("this attribute takes a number from {} to {} here, and is given {}",
                                          low, high, arg.integer));
    return uint32_t(arg.integer);
  }

  ir::NodeId idOf(const ast::Attr *attr, llvm::StringRef fallback) {
    if (!attr)
      return {fallback.str()};
    if (attr->args[0].string.empty())
      program.error(attr->loc, "a node's name cannot be empty");
    return {attr->args[0].string.str(), attr->args.size() > 1 ? number(*attr, 1, 0, UINT32_MAX) : 0};
  }

  bool readLaunch() {
    if (const ast::Attr *attr = decl->attr(AttrKind::NodeLaunch)) {
      constexpr llvm::StringLiteral Choices = "broadcasting, coalescing, thread";
      std::optional<unsigned> position = ir::listPosition(Choices, attr->args[0].string);
      if (!position) {
        program.error(attr->loc, fmt::format("[NodeLaunch] does not know '{}'; choose from {}",
                                             attr->args[0].string.str(), Choices.str()));
        return false;
      }
      node.launch = NodeLaunch(*position);
    }
    const ast::Attr *threads = decl->attr(AttrKind::NumThreads);
    constexpr std::array<uint32_t, 3> OneThread = {1, 1, 1};
    if (node.launch != NodeLaunch::Thread) {
      if (!threads)
        program.error(decl->loc, fmt::format("'{}' is a {} node, so put [numthreads(...)] before it",
                                             decl->name.str(), launchName(node.launch)));
    } else if (threads && entry.threadGroupSize != OneThread) {
      program.error(threads->loc,
                    "a thread-launch node runs one thread for each record; remove [numthreads]");
    } else {
      entry.threadGroupSize = OneThread;
    }
    return true;
  }

  std::array<uint32_t, 3> gridOf(const ast::Attr *attr) {
    if (!attr)
      return {};
    if (node.launch != NodeLaunch::Broadcasting)
      program.error(attr->loc,
                    fmt::format("a {} node has no dispatch grid; remove this", launchName(node.launch)));
    std::array<uint32_t, 3> grid = {number(*attr, 0, 1, MaxGridSide), number(*attr, 1, 1, MaxGridSide),
                                    number(*attr, 2, 1, MaxGridSide)};
    if (double(grid[0]) * grid[1] * grid[2] > MaxGridGroups)
      program.error(attr->loc, fmt::format("a dispatch grid has at most {} groups in all", MaxGridGroups));
    return grid;
  }

  void readGrids() {
    const ast::Attr *fixed = decl->attr(AttrKind::NodeDispatchGrid),
                    *most = decl->attr(AttrKind::NodeMaxDispatchGrid);
    node.dispatchGrid = gridOf(fixed);
    node.maxDispatchGrid = gridOf(most);
    if (node.launch != NodeLaunch::Broadcasting)
      return;
    const ir::Type *input = node.inputs.empty() ? nullptr : node.inputs[0].type;
    if (fixed && most)
      program.error(most->loc,
                    "[NodeDispatchGrid] fixes the grid, so it has no maximum; keep one of the two");
    else if (!fixed && !most)
      program.error(decl->loc,
                    fmt::format("'{}' is a broadcasting node, so give it [NodeDispatchGrid(...)], or "
                                "[NodeMaxDispatchGrid(...)] if its record holds the grid",
                                decl->name.str()));
    else if (most && !(input && input->element && ir::findDispatchGrid(input->element, input->layout)))
      program.error(decl->loc,
                    fmt::format("'{}' takes its grid from its input record, so a member of that needs "
                                "the semantic SV_DispatchGrid",
                                decl->name.str()));
  }

  void refuseAttributes(const ast::VarDecl *param, llvm::ArrayRef<AttrKind> kinds, llvm::StringRef owners) {
    for (const ast::Attr &attr : param->attrs)
      if (llvm::is_contained(kinds, attr.kind))
        program.error(attr.loc, fmt::format("this attribute is for {}, and not for '{}'", owners.str(),
                                            param->name.str()));
  }

  void readParameter(const ast::VarDecl *param) {
    using enum AttrKind;
    std::optional<NodeKind> kind = intrinsics::nodeKindOf(param->type);
    if (!kind || !isOutputArray(*kind))
      refuseAttributes(param, {NodeArraySize, UnboundedSparseNodes}, "arrays of outputs");
    if (!kind || !isOutput(*kind))
      refuseAttributes(param, {NodeId, MaxRecordsSharedWith, AllowSparseNodes}, "outputs");
    if (!kind || (!isOutput(*kind) && node.launch != NodeLaunch::Coalescing))
      refuseAttributes(param, {MaxRecords}, "outputs and the input of a coalescing node");
    if (!kind)
      return;
    if (isOutputRecords(*kind))
      return program.error(param->loc, "a node allocates its output records itself; take a NodeOutput here");
    NodePort port{.name = param->name.str(),
                  .type = program.typeOf(param),
                  .coherent = param->type->isGloballyCoherent,
                  .loc = program.locate(param->loc)};
    if (const ast::Attr *count = param->attr(MaxRecords))
      port.maxRecords = number(*count, 0, 0, UINT32_MAX);
    if (isInput(*kind))
      checkInput(param, port);
    else
      readOutput(param, port);
    (isInput(*kind) ? node.inputs : node.outputs).push_back(std::move(port));
  }

  void checkInput(const ast::VarDecl *param, const NodePort &port) {
    NodeKind kind = port.type->nodeKind();
    if (!node.inputs.empty())
      program.error(param->loc,
                    fmt::format("a node has one input, and this one already has '{}'", node.inputs[0].name));
    else if (launchOf(kind) != node.launch)
      program.error(param->loc,
                    fmt::format("'{}' is the input of a {} node, and '{}' is a {} node", nameOf(kind).str(),
                                launchName(launchOf(kind)), decl->name.str(), launchName(node.launch)));
    else if (!isEmpty(kind) && port.type->element->structure->tracksSharing &&
             kind != NodeKind::RWDispatchInput)
      program.error(param->loc,
                    "a record with [NodeTrackRWInputSharing] must be taken as a RWDispatchNodeInputRecord");
  }

  void readOutput(const ast::VarDecl *param, NodePort &port) {
    port.target = idOf(param->attr(AttrKind::NodeId), param->name);
    if (port.target.name.empty() && !param->attr(AttrKind::NodeId))
      program.error(param->loc, "this output names no node; give it a name or a [NodeID]");
    const ast::Attr *size = param->attr(AttrKind::NodeArraySize);
    port.arraySize = size ? number(*size, 0, -1, UINT32_MAX) : 0;
    if (param->attr(AttrKind::UnboundedSparseNodes)) {
      if (size && port.arraySize != NodePort::Unbounded)
        program.error(size->loc,
                      "[UnboundedSparseNodes] says that this array has no size; keep one of the two");
      port.arraySize = NodePort::Unbounded;
    }
    port.allowsSparseNodes = param->attr(AttrKind::AllowSparseNodes) || port.arraySize == NodePort::Unbounded;

    const ast::Attr *shared = param->attr(AttrKind::MaxRecordsSharedWith);
    if (!shared)
      return;
    uint32_t index = 0;
    for (const ast::VarDecl *other : llvm::make_filter_range(decl->params, isOutputParameter)) {
      if (other->name == shared->args[0].string && other != param)
        port.sharesMaxRecordsWith = index;
      ++index;
    }
    if (param->attr(AttrKind::MaxRecords))
      program.error(shared->loc,
                    "an output has its own [MaxRecords] or shares another's; keep one of the two");
    else if (!port.sharesMaxRecordsWith)
      program.error(shared->loc,
                    fmt::format("'{}' is no other output of this node", shared->args[0].string.str()));
  }

  /// The host can override each [MaxRecords], so this is only a warning.
  void checkOutputLimits() {
    std::vector<uint64_t> sizes(node.outputs.size());
    for (auto [index, output] : llvm::enumerate(node.outputs)) {
      uint64_t &size = sizes[output.sharesMaxRecordsWith.value_or(index)];
      if (const ir::Type *record = output.type->element)
        size =
            std::max<uint64_t>(size, output.type->layout->size + (record->structure->tracksSharing ? 4 : 0));
    }
    uint64_t records = 0, bytes = 0;
    for (auto [output, size] : llvm::zip_equal(node.outputs, sizes)) {
      records += size ? output.maxRecords : 0;
      bytes = llvm::SaturatingAdd(bytes, size * output.maxRecords);
    }
    OutputLimits limits = node.launch == NodeLaunch::Thread ? OfThread : OfGroup;
    if (records > limits.maxRecords || bytes > limits.maxBytes)
      program.warning(
          decl->loc, "node-output-limits",
          fmt::format("'{}' may output {} records of {} bytes in all, and Direct3D allows a {} node {} "
                      "records and {} bytes",
                      decl->name.str(), records, bytes, launchName(node.launch), limits.maxRecords,
                      limits.maxBytes));
  }

  ProgramLowering &program;
  const ast::FunctionDecl *decl;
  ir::EntryPoint &entry;
  ir::NodeInfo &node;
};

} // namespace

void readNode(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry) {
  NodeReader(program, decl, entry).run();
}

void declareNodes(ProgramLowering &program) {
  ir::Module &module = program.module;
  for (const ast::FunctionDecl *decl : program.context.unit.functions) {
    if (!decl->body || !intrinsics::hasShaderModel(program.language, 8) ||
        declaredStage(program, decl) != ir::Stage::Node)
      continue;
    module.options.stage = ir::Stage::Library;
    ir::EntryPoint entry{
        .name = decl->name.str(), .stage = ir::Stage::Node, .loc = program.locate(decl->loc)};
    readEntryAttributes(program, decl, entry);
    entry.function = module.createFunction(entry.name, module.voidType(), {}, entry.loc);
    ir::Builder builder(module);
    builder.appendTo(entry.function->body);
    builder.terminate(ir::Op::Return);
    module.entryPoints.push_back(std::move(entry));
  }
}

ir::Value *bindNodePort(ProgramLowering &program, const ast::FunctionDecl *decl, const ast::VarDecl *param,
                        ir::Builder &builder) {
  const ir::Type *type = program.typeOf(param);
  uint32_t outputsBefore =
      std::count_if(decl->params.begin(), llvm::find(decl->params, param), isOutputParameter);
  ir::Value *variable = builder.variable(type, param->name);
  builder.store(variable, isInput(type->nodeKind())
                              ? builder.emit(ir::Op::NodeInput, type, {})
                              : builder.emit(ir::Op::NodeOutput, type, {}, outputsBefore));
  return variable;
}

void checkNodeSystemValues(ProgramLowering &program, const ir::EntryPoint &entry) {
  using enum ir::SystemValue;
  const NodeLaunch launch = entry.node.launch;
  for (const ir::Global *input : entry.interface)
    for (const ir::SignatureElement &element : input->interface.elements) {
      bool isOfGrid = element.systemValue == GroupID || element.systemValue == DispatchThreadID;
      bool isOfGroup = element.systemValue == GroupThreadID || element.systemValue == GroupIndex;
      if ((isOfGrid && launch != NodeLaunch::Broadcasting) || (isOfGroup && launch == NodeLaunch::Thread))
        program.diagnostics.error(element.loc,
                                  fmt::format("a {} node is in no {}, so it has no {}", launchName(launch),
                                              isOfGrid ? "dispatch grid" : "thread group", element.semantic));
    }
}

} // namespace hlslc::lower
