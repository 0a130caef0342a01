#include "runtime-tests/pipelines/datum.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::runtime::pipelines {
namespace {

/// With the steps of a few vertices, a half still holds it exactly, and so does the narrowest bitfield.
constexpr int64_t MaxSmallValue = 400;

std::string scalarText(const Datum &scalar) {
  const char *type = scalar.number.name;
  if (scalar.number.kind == Number::Bool)
    return scalar.step ? fmt::format("bool({} >> v & 1)", scalar.base) : scalar.base & 1 ? "true" : "false";
  const char *suffix = scalar.number.bits == 64 ? "ll" : scalar.base > INT32_MAX ? "u" : "";
  const std::string steps = scalar.step ? fmt::format(" + {} * v", scalar.step) : "";
  return fmt::format("{}({}{}{})", type, scalar.base, suffix, steps);
}

} // namespace

Datum Datum::vector(Number number, unsigned width) {
  const Datum scalar{.number = number, .type = number.name};
  if (width == 1)
    return scalar;
  return {.form = Vector,
          .number = number,
          .columns = width,
          .type = number.name + std::to_string(width),
          .parts = Data(width, scalar)};
}

Datum Datum::matrix(Number number, unsigned rows, unsigned columns) {
  return {.form = Matrix,
          .number = number,
          .columns = columns,
          .type = fmt::format("{}{}x{}", number.name, rows, columns),
          .parts = Data(size_t{rows} * columns, vector(number, 1))};
}

Datum Datum::array(const Datum &element, unsigned count) {
  return {.form = Array,
          .orientation = element.orientation,
          .type = element.type,
          .extents = fmt::format("[{}]{}", count, element.extents),
          .parts = Data(count, element)};
}

std::string Datum::declare(const std::string &variable) const {
  return orientation + type + " " + variable + extents;
}

std::string Datum::declare() const {
  const std::string annotation = bitfieldWidth ? std::to_string(bitfieldWidth) : semantic;
  return modifiers + declare(name) + (annotation.empty() ? "" : " : " + annotation);
}

std::string Datum::select(size_t part) const {
  switch (form) {
  case Scalar: break;
  case Vector: return {'.', "xyzw"[part]};
  case Matrix: return fmt::format("[{}][{}]", part / columns, part % columns);
  case Array: return fmt::format("[{}]", part);
  case Struct: return "." + parts[part].name;
  }
  return "";
}

std::string Datum::pathTo(const std::string &member) const {
  for (size_t part = 0; form == Struct && part < parts.size(); ++part)
    if (const std::string rest = parts[part].pathTo(member); parts[part].name == member || !rest.empty())
      return select(part) + rest;
  return "";
}

unsigned Datum::rows() const {
  if (isNumeric())
    return form == Matrix ? std::max<size_t>(columns, parts.size() / columns) : 1;
  unsigned total = 0;
  for (const Datum &part : parts)
    total += part.rows();
  return total;
}

bool Datum::holds(llvm::function_ref<bool(const Datum &)> test) const {
  return test(*this) || llvm::any_of(parts, [&](const Datum &part) { return part.holds(test); });
}

void Datum::forEachScalar(llvm::function_ref<void(Datum &)> visit) {
  if (form == Scalar)
    visit(*this);
  for (Datum &part : parts)
    part.forEachScalar(visit);
}

std::vector<const Datum *> Datum::scalars() const {
  std::vector<const Datum *> found;
  if (form == Scalar)
    found.push_back(this);
  for (const Datum &part : parts)
    llvm::append_range(found, part.scalars());
  return found;
}

int64_t Datum::valueAt(unsigned vertex) const {
  return number.kind == Number::Bool ? base >> step * vertex & 1 : base + step * vertex;
}

std::string Datum::text() const {
  if (!formula.empty())
    return formula;
  if (form == Scalar)
    return scalarText(*this);
  const std::string list =
      llvm::join(llvm::map_range(parts, [](const Datum &part) { return part.text(); }), ", ");
  return isNumeric() ? type + "(" + list + ")" : "{" + list + "}";
}

void Datum::randomize(Dice dice) {
  const bool varies = dice.allButOneIn(6);
  forEachScalar([&](Datum &scalar) {
    const uint64_t bits = dice.bits();
    const auto [name, kind, width] = scalar.number;
    scalar.base = 1 + bits % MaxSmallValue;
    // A multiple of four interpolates to an integer.
    scalar.step = !varies ? 0 : kind == Number::Bool ? 1 : 4 << (bits >> 20 & 1);
    // High bits show a conversion where there should be a copy, and a wrong extension.
    if (kind != Number::Bool && kind != Number::Float && width > 16 && !scalar.bitfieldWidth &&
        bits >> 21 & 1)
      scalar.base += int64_t{kind == Number::Uint && width == 32 ? 0xc1 : 0x41} << (width - 8);
    if ((kind == Number::Int || kind == Number::Float) && bits >> 22 & 1)
      scalar.base = -scalar.base;
  });
}

void Datum::freezeAt(unsigned vertex) {
  forEachScalar([&](Datum &scalar) {
    scalar.base = scalar.valueAt(vertex);
    scalar.step = 0;
  });
}

void Datum::takeFrom(const std::string &source) {
  formula = source;
  for (auto [index, part] : llvm::enumerate(parts))
    part.takeFrom(source.empty() ? "" : source + select(index));
}

} // namespace hlslc::runtime::pipelines
