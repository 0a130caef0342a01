// The signatures of built-ins, made from the rows that calls are matched against.
#include "frontend/index/describe.h"
#include "frontend/intrinsics/table.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::index {
namespace {

using namespace intrinsics;

/// Any other source is shown as its word in the tables' notation.
constexpr std::pair<Source, llvm::StringLiteral> TypeNames[] = {
    {Source::Template, "T"},
    {Source::Same, "T"},
    {Source::Ray, "RayDesc"},
    {Source::Sampler, "SamplerState"},
    {Source::AnySampler, "SamplerState"},
    {Source::ComparisonSampler, "SamplerComparisonState"},
    {Source::PairedTexture, "Texture2D"},
    {Source::Scene, "RaytracingAccelerationStructure"},
    {Source::Pointer, "vk::BufferPointer"},
    {Source::HitObject, "dx::HitObject"},
    {Source::RayQuery, "RayQuery"},
};

class RowWriter {
public:
  RowWriter(const Intrinsic &row, const ast::Type *object)
      : row(row), object(object), parameters(row.signature, object ? object->object : nullptr) {}

  CallForm write();

private:
  std::string typeOf(const Slot &slot);
  std::string shapeOf(const Slot &slot);
  std::string remark() const;

  const Intrinsic &row;
  const ast::Type *object;
  Parameters parameters;
  bool isGeneric = false, hasAnyShape = false;
};

std::string RowWriter::shapeOf(const Slot &slot) {
  bool hasMatrix =
      llvm::any_of(parameters.slots, [](const Slot &other) { return other.shape == Shape::Matrix; });
  auto size = [&](uint8_t count) {
    return count < SizeR ? std::to_string(count)
           : hasMatrix   ? std::string(1, "RCK"[(count - SizeR) % 3])
                         : "N";
  };
  hasAnyShape |= slot.shape == Shape::Any;
  if (slot.shape == Shape::Matrix)
    return size(slot.rows) + "x" + size(slot.columns);
  return slot.shape == Shape::Scalar || slot.columns == 1 ? "" : size(slot.columns);
}

std::string RowWriter::typeOf(const Slot &slot) {
  const ast::Type *element = object && !object->args.empty() ? object->args[0].type : nullptr;
  if (slot.source == Source::Generic || slot.source == Source::Follower) {
    isGeneric = true;
    return spelling(row.signature.generic.fallback).str() + shapeOf(slot);
  }
  if (slot.source == Source::Fixed || (slot.source == Source::Gathered && element))
    return spelling(slot.source == Source::Fixed ? slot.kind : element->scalar).str() + shapeOf(slot);
  if (slot.source == Source::Element && element)
    return toString(element->canonical);
  for (const auto &[source, name] : TypeNames)
    if (source == slot.source)
      return name.str();
  return std::string(
      llvm::find_if(Words, [&](const Word &word) { return word.slot.source == slot.source; })->spelling);
}

std::string RowWriter::remark() const {
  const Kinds &kinds = row.signature.generic;
  llvm::SmallVector<llvm::StringRef> others;
  for (unsigned i = 0; isGeneric && i < ast::ScalarKindCount; ++i)
    if (auto kind = ast::ScalarKind(i); kinds.has(kind) && kind != kinds.fallback && !isLiteral(kind) &&
                                        !isMinPrecision(kind) && !llvm::is_contained(others, spelling(kind)))
      others.push_back(spelling(kind));
  std::string text = hasAnyShape ? "N is the shape of any scalar, vector or matrix. " : "";
  if (!others.empty())
    text +=
        "In place of " + spelling(kinds.fallback).str() + " it also takes " + llvm::join(others, ", ") + ".";
  return llvm::StringRef(text).rtrim().str();
}

CallForm RowWriter::write() {
  CallForm form{.text = typeOf(row.signature.result) + " " + row.name.str() + "(",
                .isVariadic = row.signature.isVariadic};
  for (const Slot &slot : parameters.slots) {
    std::string text = slot.direction == Direction::In    ? ""
                       : slot.direction == Direction::Out ? "out "
                                                          : "inout ";
    text += typeOf(slot);
    if (slot.role != Role::None)
      text += " " + std::string(llvm::find_if(Words, [&](const Word &word) {
                                  return word.slot.role == slot.role;
                                })->spelling);
    form.addParameter(form.parameters.size() < parameters.required ? text : "[" + text + "]");
  }
  if (form.isVariadic)
    form.addParameter("...");
  form.text += ")";
  form.remark = remark();
  return form;
}

} // namespace

std::vector<CallForm> callFormsOfIntrinsic(uint32_t first, const ast::Type *object) {
  std::vector<CallForm> forms;
  const Intrinsic *end = Tables[first >> RowBits]->rows.end();
  for (const Intrinsic *row = &intrinsic(first); row != end && row->name == intrinsic(first).name; ++row)
    if (object ? row->isMethodOf && row->isMethodOf(*object->object) : !row->isMethodOf)
      forms.push_back(RowWriter(*row, object).write());
  return forms;
}

std::string describeCall(llvm::StringRef name, const ast::BuiltinCallExpr &call) {
  auto typeOf = [](const ast::Expr *expr) { return toString(expr->type->canonical); };
  return typeOf(&call) + " " + (call.object ? typeOf(call.object) + "::" : "") + name.str() + "(" +
         llvm::join(llvm::map_range(call.args, typeOf), ", ") + ")";
}

} // namespace hlslc::index
