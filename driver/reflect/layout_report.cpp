// -layout-report and -layout-diff.
#include "driver/reflect/buffers.h"
#include "driver/reflect/reflect.h"
#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::reflect {
namespace {

constexpr uint32_t RowBytes = 16;
constexpr uint32_t MaxPictureBytes = 64 * RowBytes;
constexpr size_t CharactersPerByte = 4;

using Row = std::vector<std::string>;

/// Pads each column to its widest cell. Those in `numeric`, a set of bits, are aligned right.
std::string table(const std::vector<Row> &rows, unsigned numeric) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row &row : rows)
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size());
  std::string text;
  for (const Row &row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line += numeric >> i & 1 ? fmt::format("  {:>{}}", row[i], widths[i])
                               : fmt::format("  {:<{}}", row[i], widths[i]);
    text += llvm::StringRef(line).rtrim().str() + "\n";
  }
  return text;
}

std::string notesOn(const Member &member) {
  std::string notes = describeStrides(member.type, member.layout);
  if (member.declaration)
    for (const ir::BitField &field : member.declaration->bitFields)
      if (!field.name.empty())
        notes += fmt::format("{}{} in bits {}-{}", notes.empty() ? "" : ", ", field.name, field.offset,
                             field.offset + field.width - 1);
  return notes;
}

/// Which member owns each of a buffer's first bytes.
class Picture {
public:
  explicit Picture(const Buffer &buffer) : size(buffer.size), owners(std::min(buffer.size, MaxPictureBytes)) {
    paint(buffer.type->isStruct() ? "" : buffer.name, buffer.type, buffer.layout, 0);
  }

  std::string draw() const {
    std::string text;
    for (size_t row = 0; row < owners.size(); row += RowBytes) {
      text += fmt::format("  {:>6} ", row);
      size_t rowEnd = std::min(row + RowBytes, owners.size());
      for (size_t first = row, end = row; first < rowEnd; first = end) {
        while (end < rowEnd && owners[end] == owners[first])
          ++end;
        text += "|" + cell(owners[first], (end - first) * CharactersPerByte - 1);
      }
      text += "|\n";
    }
    if (size > owners.size())
      text += fmt::format("         and {} more rows\n", llvm::divideCeil(size - owners.size(), RowBytes));
    return text;
  }

private:
  std::string cell(size_t owner, size_t width) const {
    if (owner == 0)
      return std::string(width, '.');
    const std::string &name = names[owner - 1];
    return name.size() > width ? "~" + name.substr(name.size() - width + 1)
                               : fmt::format("{:<{}}", name, width);
  }

  void paint(const std::string &path, const ir::Type *type, const ir::Layout *layout, uint64_t offset) {
    if (offset >= owners.size() || type->leafCount == 0)
      return;
    if (type->isStruct()) {
      for (auto [member, placed] : llvm::zip(type->members(), layout->members))
        paint(memberPath(path, member), member.type, placed.layout, offset + placed.offset);
    } else if (type->isArray()) {
      for (uint64_t i = 0; i < type->count && offset + i * layout->stride < owners.size(); ++i)
        paint(fmt::format("{}[{}]", path, i), type->element, layout->element, offset + i * layout->stride);
    } else {
      names.push_back(path);
      forEachScalar(type, layout, [&](ir::ScalarKind, uint32_t start, uint32_t bytes) {
        for (uint64_t byte = offset + start; byte < std::min<uint64_t>(offset + start + bytes, owners.size());
             ++byte)
          owners[byte] = names.size();
      });
    }
  }

  uint32_t size;
  /// 0 for padding, and otherwise one more than an index into `names`.
  std::vector<size_t> owners;
  std::vector<std::string> names;
};

std::string positionOf(const Member &member) {
  std::string strides = describeStrides(member.type, member.layout);
  return std::to_string(member.offset) + (strides.empty() ? "" : " (" + strides + ")");
}

std::vector<Buffer> allBuffersOf(const ir::Module &module) {
  std::vector<Buffer> buffers = buffersOf(module);
  llvm::append_range(buffers, unnamedBuffersOf(module));
  return buffers;
}

/// Each matrix among the vertex inputs, and the attributes that feed it.
std::vector<Row> matrixAttributesOf(const ir::Module &module) {
  std::vector<Row> rows;
  for (const ir::EntryPoint &entry : module.entryPoints)
    for (const ir::Global *variable : entry.interface)
      for (const ir::SignatureElement &element : variable->interface.elements)
        if (size_t count = element.semanticIndices.size(); element.hasLocationPerRow)
          rows.push_back(
              {element.name, fmt::format("{} {}{}", count,
                                         element.orientation == ir::Orientation::RowMajor ? "row" : "column",
                                         count == 1 ? "" : "s")});
  return rows;
}

} // namespace

std::string layoutReport(const ir::Module &module) {
  std::string text;
  size_t left = MaxMembers;
  for (const Buffer &buffer : buffersOf(module)) {
    text += fmt::format("{}{} {}: {} bytes{}, {} rules\n", text.empty() ? "" : "\n", buffer.kind.str(),
                        buffer.name, buffer.size, buffer.hasRecords ? " for each record" : "",
                        buffer.ruleSet.empty() ? module.options.ruleSet : buffer.ruleSet.str());
    std::vector<Row> rows = {{"offset", "size", "type", "member", ""}};
    for (const Member &member : membersOf(buffer, left))
      rows.push_back({std::to_string(member.offset), std::to_string(member.layout->size),
                      describe(member.type), member.path, notesOn(member)});
    text += table(rows, 0b11);
    text += "\n" + Picture(buffer).draw();
    left -= rows.size() - 1;
    if (left == 0)
      return text + fmt::format("\nthe report ends at the limit of {} members\n", MaxMembers);
  }
  return text.empty() ? "no buffer has a layout\n" : text;
}

LayoutDiff layoutDiff(const ir::Module &first, const ir::Module &second) {
  const std::string &firstRules = first.options.ruleSet, &secondRules = second.options.ruleSet;
  LayoutDiff diff;
  size_t left = MaxMembers;
  llvm::StringSet<> sections;
  auto addSection = [&](const std::string &title, const std::vector<Row> &rows) {
    std::string section = title + "\n" + table(rows, 0);
    if (rows.size() > 1 && sections.insert(section).second)
      diff.text += (std::exchange(diff.differs, true) ? "\n" : "") + section;
  };
  for (auto [before, after] : llvm::zip(allBuffersOf(first), allBuffersOf(second))) {
    if (left == 0)
      break;
    std::vector<Row> rows = {{"member", firstRules, secondRules}};
    std::vector<Member> members = membersOf(before, left);
    for (auto [from, to] : llvm::zip(members, membersOf(after, left)))
      if (from.type->leafCount != 0 && positionOf(from) != positionOf(to))
        rows.push_back({from.path, positionOf(from), positionOf(to)});
    if (before.hasRecords && before.size != after.size)
      rows.push_back({"(next record)", std::to_string(before.size), std::to_string(after.size)});
    left -= members.size();
    if (left == 0)
      rows.push_back({fmt::format("(past the limit of {} members)", MaxMembers), "?", "?"});
    addSection(before.kind.str() + " " + before.name, rows);
  }
  std::vector<Row> inputs = {{"matrix", firstRules, secondRules}};
  for (auto [before, after] : llvm::zip(matrixAttributesOf(first), matrixAttributesOf(second)))
    if (before != after)
      inputs.push_back({before[0], before[1], after[1]});
  addSection("vertex inputs", inputs);
  if (!diff.differs)
    diff.text = fmt::format("no member moves between the {} and {} rules\n", firstRules, secondRules);
  return diff;
}

} // namespace hlslc::reflect
