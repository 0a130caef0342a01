#include "driver/reflect/buffers.h"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::reflect {
namespace {

llvm::StringRef kindOf(const ir::ResourceAttributes &attributes, ir::BlockKind blockKind) {
  if (attributes.dimension == ir::Dimension::Structured)
    return "structured buffer";
  if (blockKind == ir::BlockKind::PushConstant)
    return "push constants";
  if (blockKind == ir::BlockKind::ShaderRecord)
    return "shader record";
  return attributes.resourceClass == ir::ResourceClass::CBV ? "constant buffer" : "texture buffer";
}

void addMembersWithin(Member whole, size_t most, std::vector<Member> &members) {
  for (; whole.type->isArray(); whole.type = whole.type->element, whole.layout = whole.layout->element)
    whole.path += "[0]";
  if (!whole.type->isStruct() || whole.type->leafCount == 0)
    return;
  for (auto [declaration, placed] : llvm::zip(whole.type->members(), whole.layout->members)) {
    if (members.size() == most)
      return;
    Member member{memberPath(whole.path, declaration), declaration.type, placed.layout,
                  whole.offset + placed.offset, &declaration};
    if (!declaration.isBase)
      members.push_back(member);
    addMembersWithin(member, most, members);
  }
}

Buffer bufferWith(std::string name, llvm::StringRef kind, const ir::ResourceAttributes &attributes) {
  const ir::Layout *layout = attributes.layout;
  if (attributes.dimension == ir::Dimension::Structured)
    return {std::move(name), kind, attributes.contained, layout->element, true, layout->stride};
  return {std::move(name), kind, attributes.contained, layout, false, layout->size};
}

} // namespace

std::vector<Buffer> buffersOf(const ir::Module &module) {
  std::vector<Buffer> buffers;
  for (const ir::Global *global : module.globals)
    if (global->space() == ir::Space::Resource && global->attributes().layout)
      buffers.push_back(bufferWith(global->name, kindOf(global->attributes(), global->resource.blockKind),
                                   global->attributes()));
  llvm::SetVector<const ir::Layout *> records;
  for (const ir::EntryPoint &entry : module.entryPoints)
    for (const ir::NodePort &port : llvm::concat<const ir::NodePort>(entry.node.inputs, entry.node.outputs))
      if (port.type->layout)
        records.insert(port.type->layout);
  for (const ir::Layout *record : records)
    buffers.push_back({describe(record->structType), "node record", record->structType, record, false,
                       record->size, record->ruleSet});
  return buffers;
}

std::vector<Buffer> unnamedBuffersOf(const ir::Module &module) {
  std::vector<Buffer> buffers;
  for (const ir::Function *function : module.functions)
    forEachInstruction(function->body, [&](const ir::Value *value) {
      const ir::Type *type = value->type;
      if (value->is(ir::Op::DeviceRef)) {
        buffers.push_back({describe(type->element), "device memory of", type->element, type->layout, false,
                           type->layout->size});
      } else if (value->is(ir::Op::HeapHandle) && type->resource->layout) {
        buffers.push_back(bufferWith("of " + describe(type->resource->contained) + " in the heap",
                                     kindOf(*type->resource, ir::BlockKind::Object), *type->resource));
      }
    });
  return buffers;
}

std::vector<Member> membersOf(const Buffer &buffer, size_t most) {
  std::vector<Member> members;
  Member whole{buffer.type->isStruct() ? "" : "(record)", buffer.type, buffer.layout};
  if (!buffer.type->isStruct() && most != 0)
    members.push_back(whole);
  addMembersWithin(whole, most, members);
  return members;
}

std::string memberPath(const std::string &path, const ir::StructMember &member) {
  if (member.isBase)
    return path;
  std::string whole = path.empty() ? member.name : path + "." + member.name;
  return whole.size() > MaxPathBytes ? "~" + whole.substr(whole.size() - MaxPathBytes + 1) : whole;
}

std::string describeStrides(const ir::Type *type, const ir::Layout *layout) {
  llvm::SmallVector<std::string, 2> strides;
  for (; type->isArray(); type = type->element, layout = layout->element)
    if (type->count > 1)
      strides.push_back(fmt::format("elements every {}", layout->stride));
  if (type->isVector() && layout->stride != layout->element->size)
    strides.push_back(fmt::format("components every {}", layout->stride));
  if (type->isMatrix()) {
    bool byRows = layout->orientation == ir::Orientation::RowMajor;
    unsigned vectors = byRows ? type->rows() : type->columns();
    // A matrix of one row or column whose scalars are adjacent has the bytes of a vector.
    if (vectors > 1 && (vectors != type->leafCount || layout->stride != layout->element->size))
      strides.push_back(fmt::format("{} every {}", byRows ? "rows" : "columns", layout->stride));
  }
  return llvm::join(strides, ", ");
}

} // namespace hlslc::reflect
