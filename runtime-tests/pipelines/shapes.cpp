#include "runtime-tests/pipelines/shapes.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::pipelines {
namespace {

constexpr Number Words[] = {Float, Float, Float, Float, Int, Uint, Bool};
constexpr Number Narrow[] = {
    {"half", Number::Float, 16}, {"int16_t", Number::Int, 16}, {"uint16_t", Number::Uint, 16}};
constexpr Number Minimum[] = {{"half", Number::Float, 16},
                              {"min16float", Number::Float, 16},
                              {"min16int", Number::Int, 16},
                              {"min16uint", Number::Uint, 16}};
constexpr Number Wide[] = {
    {"double", Number::Float, 64}, {"int64_t", Number::Int, 64}, {"uint64_t", Number::Uint, 64}};

struct Modifiers {
  const char *text;
  Interpolation interpolation;
};
/// The first two suit any type.
constexpr Modifiers Interpolations[] = {{"", Interpolation::Perspective},
                                        {"nointerpolation ", Interpolation::Flat},
                                        {"noperspective ", Interpolation::Linear},
                                        {"centroid ", Interpolation::Perspective},
                                        {"noperspective centroid ", Interpolation::Linear},
                                        {"linear ", Interpolation::Perspective},
                                        {"precise ", Interpolation::Perspective}};

/// Hit attributes have 32 bytes.
constexpr unsigned MaxAttributeRows = 2, MaxPayloadRows = 16;

bool isInSignature(Purpose purpose) {
  return purpose == Purpose::Signature || purpose == Purpose::VertexInput;
}

} // namespace

Number Shapes::number(Purpose purpose, Dice dice) const {
  // lavapipe has no 16-bit inputs or outputs.
  const bool mayBeNarrow =
      purpose != Purpose::VertexInput &&
      !(purpose == Purpose::Signature && source.hasNarrowTypes && source.options.isVulkan);
  if (mayBeNarrow && dice.oneIn(4))
    return source.hasNarrowTypes ? dice.pick(Narrow) : dice.pick(Minimum);
  const Number chosen = purpose == Purpose::Payload && dice.oneIn(6) ? dice.pick(Wide) : dice.pick(Words);
  return chosen.kind == Number::Bool && source.isTameOnVulkan() && isInSignature(purpose) ? Uint : chosen;
}

bool Shapes::suitsSignature(const Datum &datum) const {
  return !datum.holds([&](const Datum &part) {
    if (source.isTameOnVulkan() &&
        (part.number.kind == Number::Bool || (part.form == Datum::Array && !part.parts[0].isNumeric())))
      return true;
    return part.bitfieldWidth || part.number.bits == 64 ||
           (part.number.bits == 16 && source.hasNarrowTypes && source.options.isVulkan);
  });
}

Datum Shapes::numeric(Purpose purpose, Dice dice) const {
  const Number chosen = number(purpose, dice.of("number"));
  if (!dice.oneIn(3) || (source.isTameOnVulkan() && chosen.kind != Number::Float))
    return Datum::vector(chosen, 1 + dice.below(4));
  // How many attributes a matrix of one row or column takes depends on the target.
  const auto length = [&] {
    return purpose != Purpose::VertexInput && dice.oneIn(8) ? 1 : 2 + dice.below(3);
  };
  const unsigned rows = length();
  Datum matrix = Datum::matrix(chosen, rows, length());
  constexpr const char *Orientations[] = {"", "row_major ", "column_major "};
  matrix.orientation = dice.pick(Orientations);
  matrix.isRowMajor = matrix.orientation.empty() ? source.isRowMajorDefault : matrix.orientation[0] == 'r';
  return matrix;
}

Datum Shapes::any(Purpose purpose, unsigned maxRows, unsigned depth, Dice dice) {
  const unsigned form = depth > 0 ? dice.below(4) : 0;
  if (form == 2) {
    const unsigned count = std::min(1 + dice.below(3), maxRows);
    // The targets number the attributes of an array of structs differently.
    unsigned inner = purpose == Purpose::VertexInput ? 0 : depth - 1;
    // DXC gives two arrays of structs the same location.
    if (inner != 0 && purpose == Purpose::Signature && source.isTameOnVulkan() &&
        std::exchange(hasNestedArray, true))
      inner = 0;
    return Datum::array(any(purpose, maxRows / count, inner, dice.of("element")), count);
  }
  if (form == 3)
    return enclose(members(purpose, dice.list(1, 3), maxRows, depth - 1), dice.of("struct"), 1);
  const Datum chosen = numeric(purpose, dice.of("numeric"));
  return chosen.rows() <= maxRows ? chosen : Datum::vector(chosen.number, chosen.columns);
}

Data Shapes::members(Purpose purpose, llvm::ArrayRef<Dice> each, unsigned maxRows, unsigned depth) {
  Data made;
  for (Dice dice : each) {
    if (maxRows == 0)
      break;
    Datum &member = made.emplace_back(any(purpose, maxRows, depth, dice.of("type")));
    member.name = source.freshName("m");
    maxRows -= member.rows();
    if (purpose == Purpose::Payload && member.form == Datum::Scalar && member.number.bits == 32 &&
        (member.number.kind == Number::Int || member.number.kind == Number::Uint) && dice.oneIn(2))
      member.bitfieldWidth = 10 + dice.below(10);
  }
  return made;
}

void Shapes::label(Datum &datum, Dice dice) {
  datum.name = source.freshName("f");
  // Some signatures are sorted by semantic, so these are in no order.
  if (dice.oneIn(3)) {
    datum.semantic = "TEXCOORD" + std::to_string(nextTextureCoordinate);
    nextTextureCoordinate += datum.rows();
  } else {
    const char initial = static_cast<char>('A' + dice.bits() % 26);
    datum.semantic = fmt::format("{}{}_{}", initial, source.freshName(""), dice.oneIn(3) ? "2" : "");
  }
  const bool isAllFloat =
      llvm::all_of(datum.scalars(), [](const Datum *scalar) { return scalar->number.kind == Number::Float; });
  const Modifiers &modifiers =
      Interpolations[dice.oneIn(2) ? dice.below(isAllFloat ? std::size(Interpolations) : 2) : 0];
  datum.modifiers = modifiers.text;
  datum.interpolation = modifiers.interpolation;
}

Datum Shapes::systemValue(Datum datum, const std::string &semantic) {
  datum.name = source.freshName("f");
  datum.semantic = semantic;
  return datum;
}

Data Shapes::fields(Purpose purpose, unsigned least, unsigned maxRows, Dice dice) {
  const std::vector<Dice> each = dice.list(least, 4);
  Data made = members(purpose, each, maxRows, 3);
  for (auto [field, own] : llvm::zip(made, each)) {
    field.randomize(own.of("values"));
    if (isInSignature(purpose))
      label(field, own.of("label"));
  }
  return made;
}

Datum Shapes::payload(Purpose purpose, Dice dice) {
  const unsigned maxRows = purpose == Purpose::HitAttributes ? MaxAttributeRows : MaxPayloadRows;
  return enclose(fields(purpose, 1, maxRows, dice.of("fields")), dice.of("struct"));
}

Datum Shapes::enclose(llvm::ArrayRef<Datum> fields, Dice dice, unsigned depth) {
  if (depth == 0)
    return source.addStruct(fields.vec());
  if (fields.size() == 1 || !dice.oneIn(4))
    return source.addStruct(divide(fields, dice.of("members"), depth - 1));
  const size_t cut = 1 + dice.below(fields.size() - 1);
  const Datum base = enclose(fields.take_front(cut), dice.of("base"), depth - 1);
  Data all = base.parts;
  llvm::append_range(all, divide(fields.drop_front(cut), dice.of("members"), depth - 1));
  return source.addStruct(all, base.type, base.parts.size());
}

Data Shapes::divide(llvm::ArrayRef<Datum> fields, Dice dice, unsigned depth) {
  Data divided;
  while (!fields.empty()) {
    Dice own = dice.of(fields.size());
    const size_t count = depth > 0 && own.oneIn(2) ? fields.size() - own.below(fields.size()) : 0;
    divided.push_back(count ? enclose(fields.take_front(count), own.of("struct"), depth) : fields.front());
    fields = fields.drop_front(std::max<size_t>(count, 1));
  }
  return divided;
}

Data Shapes::fieldsOf(llvm::ArrayRef<Datum> data) {
  Data fields;
  for (const Datum &datum : data)
    if (datum.semantic.empty())
      llvm::append_range(fields, fieldsOf(datum.parts));
    else
      fields.emplace_back(datum).takeFrom("");
  return fields;
}

} // namespace hlslc::runtime::pipelines
