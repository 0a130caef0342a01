#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <map>

#include <set>

namespace hlslc::dxil {

namespace {

constexpr uint32_t FormatVersion = 0x10, NullReference = ~0U;
constexpr uint32_t SubobjectSize = 24, MinFunctionSize = 44;

enum TableType : uint32_t {
  Strings = 1,
  IndexArrays,
  Resources,
  Functions,
  RawBytes,
  Subobjects,
  NodeIds,
  PortAttributes,
  NodeAttributes,
  NodePorts,
  Nodes
};

/// Holds each distinct run of bytes once.
struct Pool {
  ByteWriter out;
  llvm::StringMap<uint32_t> offsets;

  uint32_t add(llvm::StringRef bytes) {
    auto [entry, isNew] = offsets.insert({bytes, out.size()});
    if (isNew)
      out.text(bytes);
    return entry->second;
  }
};

struct Table {
  ByteWriter rows;
  std::map<std::vector<uint32_t>, uint32_t> sharedRows;
  uint32_t count = 0;

  void add(llvm::ArrayRef<uint32_t> row) {
    rows.words(row);
    ++count;
  }

  /// The index of an equal row, which is added if there is none.
  uint32_t share(std::vector<uint32_t> row) {
    auto [entry, isNew] = sharedRows.try_emplace(std::move(row), count);
    if (isNew)
      add(entry->first);
    return entry->second;
  }

  std::string bytes() const {
    ByteWriter out;
    if (count)
      out.words({count, rows.size() / count});
    return out.bytes + rows.bytes;
  }
};

class RuntimeDataWriter {
public:
  RuntimeDataWriter(const Module &module, const ShaderInfo &info)
      : module(module), info(info), validator(effectiveValidator(info)) {}

  std::string write() {
    string("");
    addResources();
    addFunctions();
    if (validator >= Version{1, 4})
      for (const Subobject &subobject : info.subobjects)
        addSubobject(subobject);

    std::vector<std::pair<uint32_t, std::string>> tables{{Strings, strings.out.bytes},
                                                         {Resources, resources.bytes()},
                                                         {Functions, functions.bytes()},
                                                         {IndexArrays, arrays.out.bytes},
                                                         {RawBytes, rawBytes.out.bytes},
                                                         {Subobjects, subobjects.bytes()},
                                                         {NodeIds, nodeIds.bytes()},
                                                         {NodeAttributes, nodeAttributes.bytes()},
                                                         {PortAttributes, portAttributes.bytes()},
                                                         {NodePorts, nodePorts.bytes()},
                                                         {Nodes, nodes.bytes()}};
    llvm::erase_if(tables, [](const auto &table) { return table.second.empty(); });
    ByteWriter out;
    out.words({FormatVersion, uint32_t(tables.size())});
    out.words(std::vector<uint32_t>(tables.size()));
    for (auto [index, table] : llvm::enumerate(tables)) {
      out.patch(8 + 4 * index, out.size());
      out.words({table.first, uint32_t(table.second.size() + 3) & ~3U});
      out.text(table.second);
      out.alignToWord();
    }
    return std::move(out.bytes);
  }

private:
  uint32_t string(llvm::StringRef text) { return strings.add(text.str() + '\0'); }

  uint32_t array(llvm::ArrayRef<uint32_t> items) {
    ByteWriter out;
    out.word(items.size());
    out.words(items);
    return arrays.add(out.bytes) / 4;
  }

  uint32_t arrayOrNull(llvm::ArrayRef<uint32_t> items) {
    return items.empty() ? NullReference : array(items);
  }

  void addResources() {
    for (ResourceClass resourceClass : PartOrder)
      for (auto [id, resource] : llvm::enumerate(info.resourcesOf(resourceClass))) {
        resourceRows[rootOfPointer(resource.symbol)] = resources.count;
        uint32_t flags = resource.isGloballyCoherent | resource.hasCounter << 1 |
                         resource.isRasterizerOrdered << 2 | resource.hasAtomic64Use << 4 |
                         resource.isReorderCoherent << 5;
        resources.add({uint32_t(resourceClass), uint32_t(resource.kind), uint32_t(id), resource.space,
                       resource.lowerBound, upperBound(resource), string(resource.name),
                       resourceClass == ResourceClass::Uav ? flags : 0});
      }
  }

  std::vector<uint32_t> resourcesUsedBy(const Function &function) {
    std::set<uint32_t> rows;
    for (const Block *block : function.blocks)
      for (const Instruction *instruction : block->instructions)
        for (const Value *operand : instruction->operands)
          if (const Value *root = operand->kind == ValueKind::Expression ? rootOfPointer(operand) : operand;
              root->as<GlobalVariable>())
            if (auto found = resourceRows.find(root); found != resourceRows.end())
              rows.insert(found->second);
    return {rows.begin(), rows.end()};
  }

  /// For each definition, the names of the functions that it leaves to the linker.
  llvm::DenseMap<const Function *, std::vector<uint32_t>> unresolvedCalls() {
    llvm::DenseMap<const Function *, std::vector<const Function *>> callers;
    for (const Function *function : module.functions)
      for (const Block *block : function->blocks)
        for (const Instruction *instruction : block->instructions)
          if (const Function *callee = instruction->callee;
              callee && callee->isDeclaration() && !callee->isOperation && !callee->name.starts_with("llvm."))
            if (auto &known = callers[callee]; known.empty() || known.back() != function)
              known.push_back(function);
    llvm::DenseMap<const Function *, std::vector<uint32_t>> names;
    for (const Function *callee : module.functions)
      for (const Function *caller : callers.lookup(callee))
        names[caller].push_back(string(callee->name));
    return names;
  }

  uint32_t addNodeId(const NodeId &id) { return nodeIds.share({string(id.name), id.index}); }

  uint32_t addPorts(llvm::ArrayRef<NodePort> ports) {
    enum : uint32_t {
      Target = 1,
      MaxRecords,
      SharesWith,
      RecordSize,
      DispatchGrid,
      ArraySize,
      AllowsSparse,
      Alignment
    };
    std::vector<uint32_t> rows;
    for (const NodePort &port : ports) {
      std::vector<uint32_t> attributes;
      auto addIf = [&](bool isPresent, uint32_t kind, uint32_t value) {
        if (isPresent)
          attributes.push_back(portAttributes.share({kind, value}));
      };
      if (port.flags & NodeFlags::Output) {
        addIf(true, Target, addNodeId(port.target));
        addIf(true, ArraySize, port.arraySize);
      }
      addIf(port.maxRecords, MaxRecords, port.maxRecords);
      addIf(!port.maxRecords && port.sharesMaxRecordsWith, SharesWith, port.sharesMaxRecordsWith.value_or(0));
      addIf(port.allowsSparseNodes, AllowsSparse, 1);
      addIf(port.recordSize, RecordSize, port.recordSize);
      addIf(port.gridComponents, DispatchGrid,
            (port.gridOffset & 0xFFFF) | port.gridComponents << 16 | uint32_t(port.gridType) << 18);
      addIf(port.recordAlignment, Alignment, port.recordAlignment);
      rows.push_back(nodePorts.share({port.flags, array(attributes)}));
    }
    return array(rows);
  }

  uint32_t addNode(const EntryPoint &entry) {
    enum : uint32_t {
      Id = 1,
      Threads,
      SharesInputOf,
      DispatchGrid,
      MaxRecursionDepth,
      LocalRootIndex,
      MaxDispatchGrid
    };
    const NodeInfo &node = entry.node;
    std::vector<uint32_t> attributes;
    auto add = [&](uint32_t kind, uint32_t value) {
      attributes.push_back(nodeAttributes.share({kind, value}));
    };
    if (!node.id.name.empty())
      add(Id, addNodeId(node.id));
    if (entry.threads[0])
      add(Threads, array(entry.threads));
    if (node.localRootIndex && int32_t(*node.localRootIndex) >= 0)
      add(LocalRootIndex, *node.localRootIndex);
    if (!node.sharesInputOf.name.empty())
      add(SharesInputOf, addNodeId(node.sharesInputOf));
    if (node.dispatchGrid[0])
      add(DispatchGrid, array(node.dispatchGrid));
    if (node.maxRecursionDepth)
      add(MaxRecursionDepth, node.maxRecursionDepth);
    if (node.maxDispatchGrid[0])
      add(MaxDispatchGrid, array(node.maxDispatchGrid));
    uint32_t list = array(attributes), inputs = addPorts(node.inputs), outputs = addPorts(node.outputs);
    return nodes.share(
        {uint32_t(node.launch), groupSharedBytes(module, *entry.function), list, outputs, inputs});
  }

  void addFunctions() {
    auto dependencies = unresolvedCalls();
    FunctionRequirements requirements = functionRequirements(module, info);
    llvm::DenseMap<const Function *, const EntryPoint *> entries;
    for (const EntryPoint &entry : info.entryPoints)
      entries[entry.function] = &entry;
    const EntryPoint plainFunction{.kind = ShaderKind::Library};

    for (const Function *function : module.functions) {
      if (function->isDeclaration())
        continue;
      const EntryPoint &entry = entries.contains(function) ? *entries.at(function) : plainFunction;
      const Requirements &needs = requirements[function];
      uint64_t features = featureBits(needs.flags);
      bool hasPayload = entry.kind >= ShaderKind::AnyHit && entry.kind <= ShaderKind::Callable;
      bool isHit = entry.kind == ShaderKind::AnyHit || entry.kind == ShaderKind::ClosestHit;
      // The validator compares bytes, so strings and arrays are pooled in its order.
      string(function->name);
      string(unmangledName(function->name));
      uint32_t used = arrayOrNull(resourcesUsedBy(*function)), calls = arrayOrNull(dependencies[function]);
      uint32_t node = entry.kind == ShaderKind::Node ? addNode(entry) : NullReference;
      std::vector<uint32_t> row{string(function->name),
                                string(unmangledName(function->name)),
                                used,
                                calls,
                                uint32_t(entry.kind),
                                hasPayload ? entry.payloadSize : 0,
                                isHit ? entry.attributeSize : 0,
                                uint32_t(features),
                                uint32_t(features >> 32),
                                needs.stages,
                                encodeTarget(entry.kind, {6, needs.minorShaderModel})};
      if (validator >= Version{1, 8})
        row.insert(row.end(), {entry.waveSize.min | std::max(entry.waveSize.min, entry.waveSize.max) << 8 |
                                   uint32_t(entry.node.isProgramEntry) << 16,
                               node});
      functions.add(row);
    }
  }

  std::vector<uint32_t> subobjectFields(const Subobject &subobject) {
    switch (subobject.kind) {
    case SubobjectKind::StateObjectConfig: return {subobject.flags};
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature:
      return {rawBytes.add(llvm::toStringRef(subobject.rootSignature)),
              uint32_t(subobject.rootSignature.size())};
    case SubobjectKind::Association: {
      uint32_t associated = string(subobject.associated);
      std::vector<uint32_t> exports;
      for (llvm::StringRef name : subobject.exports)
        exports.push_back(string(name));
      return {associated, array(exports)};
    }
    case SubobjectKind::ShaderConfig: return {subobject.maxPayloadSize, subobject.maxAttributeSize};
    case SubobjectKind::PipelineConfig: return {subobject.maxRecursionDepth};
    case SubobjectKind::PipelineConfig1: return {subobject.maxRecursionDepth, subobject.flags};
    case SubobjectKind::HitGroup:
      return {subobject.isProcedural, string(subobject.anyHit), string(subobject.closestHit),
              string(subobject.intersection)};
    }
    return {};
  }

  void addSubobject(const Subobject &subobject) {
    std::vector<uint32_t> row{uint32_t(subobject.kind), string(subobject.name)};
    llvm::append_range(row, subobjectFields(subobject));
    row.resize(SubobjectSize / 4);
    subobjects.add(row);
  }

  const Module &module;
  const ShaderInfo &info;
  Version validator;
  Pool strings, arrays, rawBytes;
  Table resources, functions, subobjects, nodeIds, nodeAttributes, portAttributes, nodePorts, nodes;
  llvm::DenseMap<const Value *, uint32_t> resourceRows;
};

class RuntimeDataReader {
public:
  explicit RuntimeDataReader(llvm::StringRef part) : budget(part.size() * 64) {
    ByteReader header(part), contents(part);
    isDamaged = header.word() != FormatVersion;
    for (uint32_t count = header.word(); count && !header.overran(); --count) {
      contents.seek(header.word());
      uint32_t type = contents.word();
      llvm::StringRef bytes = contents.text(contents.word());
      if (type < std::size(tables))
        tables[type] = bytes;
    }
    isDamaged |= header.overran() || contents.overran();
  }

  auto subobjects() { return rows(Subobjects, SubobjectSize, &RuntimeDataReader::subobject); }
  auto functions() { return rows(Functions, MinFunctionSize, &RuntimeDataReader::function); }

private:
  template <typename Row>
  llvm::Expected<std::vector<Row>> rows(TableType type, uint32_t rowSize,
                                        Row (RuntimeDataReader::*read)(ByteReader)) {
    std::vector<Row> result;
    ByteReader table(tables[type]);
    if (!tables[type].empty()) {
      uint64_t count = table.word(), stride = table.word();
      isDamaged |= stride < rowSize || !table.has(count * stride);
      while (!isDamaged && count--)
        result.push_back((this->*read)(ByteReader(table.text(stride))));
    }
    if (isDamaged)
      return llvm::createStringError(
          "the RDAT part is damaged: a table, or a reference into one, is out of bounds");
    return result;
  }

  /// Rows may share strings and arrays, so their total is bounded apart from the part's size.
  bool afford(uint64_t size) {
    isDamaged |= size > budget;
    budget -= isDamaged ? 0 : size;
    return !isDamaged;
  }

  llvm::StringRef string(uint32_t offset) {
    size_t end = tables[Strings].find('\0', offset);
    isDamaged |= end == llvm::StringRef::npos;
    return afford(end - offset) ? tables[Strings].slice(offset, end) : "";
  }

  std::vector<uint32_t> array(uint32_t index) {
    std::vector<uint32_t> result;
    if (index == NullReference)
      return result;
    ByteReader reader(tables[IndexArrays]);
    reader.seek(uint64_t(index) * 4);
    for (uint32_t count = reader.word(); count && !reader.overran() && afford(4); --count)
      result.push_back(reader.word());
    isDamaged |= reader.overran();
    return result;
  }

  LibraryFunction function(ByteReader row) {
    enum { Symbol, Name, UsedResources, Calls, Kind, Payload, Attributes, LowFeatures, HighFeatures, Count };
    std::array<uint32_t, Count> fields;
    for (uint32_t &field : fields)
      field = row.word();
    isDamaged |= fields[Kind] > uint32_t(ShaderKind::Node);
    return {string(fields[Symbol]), ShaderKind(fields[Kind]),
            fields[LowFeatures] | uint64_t(fields[HighFeatures]) << 32, array(fields[UsedResources])};
  }

  Subobject subobject(ByteReader row) {
    uint32_t kind = row.word();
    Subobject result{SubobjectKind(kind), string(row.word())};
    std::array<uint32_t, 4> fields{row.word(), row.word(), row.word(), row.word()};
    isDamaged |= kind > uint32_t(SubobjectKind::PipelineConfig1);
    switch (result.kind) {
    case SubobjectKind::StateObjectConfig: result.flags = fields[0]; return result;
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature: {
      llvm::StringRef bytes = tables[RawBytes].substr(fields[0], fields[1]);
      isDamaged |= bytes.size() != fields[1];
      if (afford(bytes.size()))
        result.rootSignature = llvm::arrayRefFromStringRef(bytes);
      return result;
    }
    case SubobjectKind::Association:
      result.associated = string(fields[0]);
      for (uint32_t name : array(fields[1]))
        result.exports.push_back(string(name));
      return result;
    case SubobjectKind::ShaderConfig:
      result.maxPayloadSize = fields[0];
      result.maxAttributeSize = fields[1];
      return result;
    case SubobjectKind::PipelineConfig1: result.flags = fields[1]; [[fallthrough]];
    case SubobjectKind::PipelineConfig: result.maxRecursionDepth = fields[0]; return result;
    case SubobjectKind::HitGroup:
      result.isProcedural = fields[0];
      result.anyHit = string(fields[1]);
      result.closestHit = string(fields[2]);
      result.intersection = string(fields[3]);
      return result;
    }
    isDamaged = true;
    return result;
  }

  llvm::StringRef tables[Subobjects + 1];
  uint64_t budget;
  bool isDamaged = false;
};

} // namespace

std::string runtimeDataPart(const Module &module, const ShaderInfo &info) {
  return RuntimeDataWriter(module, info).write();
}

llvm::Expected<std::vector<Subobject>> readSubobjects(llvm::StringRef runtimeData) {
  return RuntimeDataReader(runtimeData).subobjects();
}

llvm::Expected<std::vector<LibraryFunction>> readLibraryFunctions(llvm::StringRef runtimeData) {
  return RuntimeDataReader(runtimeData).functions();
}

} // namespace hlslc::dxil
