#include "driver/reflect/buffers.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::reflect {
namespace {

llvm::StringRef kindOf(const ir::Global &resource) {
  if (resource.attributes().dimension == ir::Dimension::Structured)
    return "structured buffer";
  if (resource.resource.blockKind == ir::BlockKind::PushConstant)
    return "push constants";
  if (resource.resource.blockKind == ir::BlockKind::ShaderRecord)
    return "shader record";
  return resource.attributes().resourceClass == ir::ResourceClass::CBV ? "constant buffer" : "texture buffer";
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

} // namespace

std::vector<Buffer> buffersOf(const ir::Module &module) {
  std::vector<Buffer> buffers;
  for (const ir::Global *global : module.globals) {
    if (global->space() != ir::Space::Resource || !global->attributes().layout)
      continue;
    const ir::ResourceAttributes &attributes = global->attributes();
    const ir::Layout *layout = attributes.layout;
    bool hasRecords = attributes.dimension == ir::Dimension::Structured;
    buffers.push_back({global->name, kindOf(*global), attributes.contained,
                       hasRecords ? layout->element : layout, hasRecords,
                       hasRecords ? layout->stride : layout->size});
  }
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
