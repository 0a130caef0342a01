#include "runtime-tests/pipelines/source.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::runtime::pipelines {
namespace {

constexpr const char *Prelude = R"(cbuffer Uniforms : register(b0) { int zero; }; //! b0 int 0
RWStructuredBuffer<int> Seen : register(u0);
)";

/// Like Datum::select, but in any spelling, and with indices that are known only when the shader runs.
std::string selectAnyhow(const Datum &datum, size_t part, Dice dice) {
  const size_t row = part / datum.columns, column = part % datum.columns;
  if (datum.form == Datum::Struct || !dice.oneIn(3))
    return datum.select(part);
  if (datum.form == Datum::Array)
    return fmt::format("[zero + {}]", part);
  if (datum.form == Datum::Vector)
    return fmt::format("[{}{}]", dice.oneIn(3) ? "zero + " : "", part);
  return dice.oneIn(3) ? fmt::format("[zero + {}][{}]", row, column) : fmt::format("._m{}{}", row, column);
}

Line reportScalar(const std::string &value, const Datum &scalar, const Vertices &vertices) {
  const bool isWide = scalar.number.bits == 64, isFloat = scalar.number.kind == Number::Float;
  // Interpolation may leave a float a little off its integer.
  const std::string word = isFloat == isWide ? value
                           : isFloat         ? "round(" + value + ")"
                                             : fmt::format("{0} ^ {0} >> 32", value);
  Line line{
      fmt::format("Seen[@{}] = int({});", vertices.position == "0" ? "" : " + " + vertices.position, word)};
  for (unsigned vertex : vertices.numbers) {
    const int64_t expected = scalar.valueAt(vertex);
    line.seen.push_back(isWide && !isFloat ? expected ^ expected >> 32 : expected);
  }
  return line;
}

} // namespace

Vertices Vertices::upTo(unsigned count, std::string position) {
  const auto numbers = llvm::seq(count);
  return {{numbers.begin(), numbers.end()}, std::move(position)};
}

Source::Source(const PipelineOptions &options, Dice dice)
    : options(options), hasNarrowTypes(dice.oneIn(3)), isRowMajorDefault(dice.oneIn(5)),
      feedsColumns(!options.isVulkan || (!options.isMixed && dice.oneIn(2))),
      isTame(options.isMixed && !dice.of("tame").oneIn(8)) {}

void Source::addFunction(const std::string &heading, const Code &body) {
  add(heading + " {");
  llvm::append_range(code, body);
  add("}");
}

Datum Source::addStruct(Data members, const std::string &base, size_t inherited) {
  const std::string type = freshName("S");
  std::string text = "struct " + type + (base.empty() ? "" : " : " + base) + " {";
  for (const Datum &member : llvm::drop_begin(members, inherited))
    text += " " + member.declare() + ";";
  add(text + " };");
  return {.form = Datum::Struct, .type = type, .parts = std::move(members), .name = freshName("m")};
}

std::string Source::loop(const std::string &counter, size_t count, Dice &dice) {
  constexpr const char *Hints[] = {"", "[loop] ", "[unroll] "};
  return fmt::format("{0}for (int {1} = 0; {1} < {2}; ++{1}) {{", dice.pick(Hints), counter, count);
}

/// As a whole, or by elements or rows.
void Source::copy(const std::string &target, const std::string &value, const Datum &datum, Dice dice,
                  Code &body) {
  if (datum.form == Datum::Struct || !dice.oneIn(2))
    return body.push_back({target + " = " + value + ";"});
  const std::string counter = freshName("i");
  const size_t count = datum.parts.size() / (datum.form == Datum::Matrix ? datum.columns : 1);
  body.push_back(
      {fmt::format("{0} {1}[{3}] = {2}[{3}]; }}", loop(counter, count, dice), target, value, counter)});
}

void Source::writeThroughFunction(const std::string &target, const Datum &datum, Dice dice, Code &body) {
  const std::string name = freshName("make");
  Code inner;
  if (datum.form != Datum::Array && dice.oneIn(2)) {
    inner.push_back({datum.declare("made") + ";"});
    write("made", datum, dice.of("inner"), inner);
    inner.push_back({"return made;"});
    addFunction(datum.declare(name) + "(int v)", inner);
    return body.push_back({fmt::format("{} = {}(v);", target, name)});
  }
  write("made", datum, dice.of("inner"), inner);
  addFunction(fmt::format("void {}(out {}, int v)", name, datum.declare("made")), inner);
  body.push_back({fmt::format("{}({}, v);", name, target)});
}

void Source::writeSwizzled(const std::string &target, const Datum &datum, Dice dice, Code &body) {
  Datum rotated = datum;
  rotated.formula.clear();
  std::string swizzle = std::string("xyzw", datum.columns);
  const unsigned turn = 1 + dice.below(datum.columns - 1);
  std::rotate(swizzle.begin(), swizzle.begin() + turn, swizzle.end());
  std::rotate(rotated.parts.begin(), rotated.parts.begin() + turn, rotated.parts.end());
  body.push_back({fmt::format("{}.{} = {};", target, swizzle, rotated.text())});
}

void Source::write(const std::string &target, const Datum &datum, Dice dice, Code &body) {
  enum Way { Plainly, AlsoPlainly, ByParts, ThroughLocal, ThroughFunction, Swizzled, WayCount };
  const auto way = static_cast<Way>(datum.form == Datum::Scalar ? 0 : dice.below(WayCount));
  if (way <= AlsoPlainly && (datum.isNumeric() || !datum.formula.empty()))
    return body.push_back({target + " = " + datum.text() + ";"});
  if (way == ThroughLocal) {
    const std::string local = freshName("local");
    body.push_back({datum.declare(local) + " = " + datum.text() + ";"});
    return copy(target, local, datum, dice.of("copy"), body);
  }
  if (way == ThroughFunction && !datum.holds([](const Datum &part) { return !part.formula.empty(); }))
    return writeThroughFunction(target, datum, dice.of("function"), body);
  if (way == Swizzled && datum.form == Datum::Vector)
    return writeSwizzled(target, datum, dice.of("swizzle"), body);
  for (auto [index, part] : llvm::enumerate(datum.parts))
    write(target + selectAnyhow(datum, index, dice.of(index).of("select")), part, dice.of(index), body);
}

void Source::writeForMesh(const std::string &target, const Datum &datum, Dice dice, Code &body) {
  if (!isTame)
    return write(target, datum, dice, body);
  if (datum.isNumeric())
    return body.push_back({target + " = " + datum.text() + ";"});
  for (auto [index, part] : llvm::enumerate(datum.parts))
    writeForMesh(target + datum.select(index), part, dice, body);
}

void Source::revise(const std::string &target, Datum &datum, Dice dice, Code &body) {
  if (!dice.allButOneIn(4))
    return;
  if (datum.form == Datum::Scalar || dice.oneIn(3)) {
    datum.randomize(dice.of("values"));
    return write(target, datum, dice.of("write"), body);
  }
  for (auto [index, part] : llvm::enumerate(datum.parts))
    revise(target + selectAnyhow(datum, index, dice.of(index).of("select")), part, dice.of(index), body);
}

void Source::reportParts(const std::string &value, const Datum &datum, const Vertices &vertices, Dice dice,
                         Code &body) {
  for (auto [index, part] : llvm::enumerate(datum.parts))
    report(value + selectAnyhow(datum, index, dice.of(index).of("select")), part, vertices, dice.of(index),
           body);
}

void Source::report(const std::string &value, const Datum &datum, const Vertices &vertices, Dice dice,
                    Code &body) {
  if (!datum.isKnown || !dice.allButOneIn(10))
    return;
  if (datum.form == Datum::Scalar)
    return body.push_back(reportScalar(value, datum, vertices));
  if (!dice.oneIn(3))
    return reportParts(value, datum, vertices, dice, body);
  const std::string name = freshName("copy");
  if (dice.oneIn(2)) {
    Code inner;
    reportParts("given", datum, {vertices.numbers, "at"}, dice, inner);
    addFunction(fmt::format("void {}({}, int at)", name, datum.declare("given")), inner);
    return body.push_back({fmt::format("{}({}, {});", name, value, vertices.position)});
  }
  body.push_back({datum.declare(name) + ";"});
  copy(name, value, datum, dice.of("copy"), body);
  reportParts(name, datum, vertices, dice, body);
}

std::string Source::caseFile(Dice dice) const {
  // One level for each pipeline keeps them cheap. Another compiler is judged only at its best.
  std::string text = !options.isMixed && dice.oneIn(4) ? "//! flags -Od" : "//! flags -O3";
  for (auto [isSet, flag] :
       {std::pair(hasNarrowTypes, " -enable-16bit-types"), std::pair(isRowMajorDefault, " -Zpr"),
        std::pair(packsTightly, " -pack-optimized"),
        std::pair(options.isVulkan, feedsColumns ? " -layout=dx" : " -fvk-use-dx-layout")})
    text += isSet ? flag : "";
  text += '\n';
  if (options.isMixed) {
    std::vector<std::string> outside;
    for (const std::string &entry : entryPoints)
      if (dice.of(entry).bits() & 1)
        outside.push_back(entry);
    if (outside.empty() || outside.size() == entryPoints.size())
      outside = {entryPoints[dice.bits() % entryPoints.size()]};
    text += "//! outside " + llvm::join(outside, " ") + "\n";
  }
  text += Prelude;
  size_t depth = 0, words = 0;
  for (const auto &[line, seen] : code) {
    const auto [before, after] = llvm::StringRef(line).split('@');
    depth -= line.starts_with('}');
    text.append(2 * depth, ' ').append(before);
    depth += line.ends_with('{');
    if (!seen.empty())
      text += fmt::format("{}{} //! expect u0 int", words, after.str());
    for (int32_t word : seen)
      text += " " + std::to_string(word);
    words += seen.size();
    text += '\n';
  }
  // Nothing may be stored past the last word.
  return text + "//! expect u0 uint 0xcdcdcdcd\n";
}

} // namespace hlslc::runtime::pipelines
