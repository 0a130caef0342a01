#include "runtime-tests/pipelines/stage.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::runtime::pipelines {
namespace {

/// A hull shader's control points and patch constants, with their system values, fit in 32 locations.
constexpr unsigned MaxVertexRows = 12, MaxDistanceRows = 2;

bool isInterpolated(const Datum &field, const Datum &scalar) {
  return field.interpolation != Interpolation::Flat && scalar.number.kind == Number::Float;
}

} // namespace

// The one pixel has weights of 1/2, 1/4 and 1/4 on the screen, and of 1/4, 1/2 and 1/4 under perspective.
void addCorners(Source &source) {
  source.add("float4 corner(int v) { return v == 0 ? float4(-1, 0, 1, 2) : v == 1 ? float4(0.25, 0.375, "
             "0.25, 0.5) : float4(0.5, -0.75, 0.5, 1); }");
}

Datum interpolate(Datum field) {
  field.forEachScalar([&](Datum &scalar) {
    if (isInterpolated(field, scalar))
      scalar.base += field.interpolation == Interpolation::Linear ? scalar.step / 4 * 3 : scalar.step;
  });
  field.freezeAt(0);
  return field;
}

void StageFunction::insertAnywhere(Data &fields, Datum field, Dice dice) {
  fields.insert(fields.end() - dice.below(fields.size() + 1), std::move(field));
}

std::string StageFunction::find(const Data &parameters, const std::string &field) {
  return Datum{.form = Datum::Struct, .parts = parameters}.pathTo(field).substr(1);
}

Data StageFunction::take(const Data &fields) {
  const Data taken = shapes.divide(fields, dice.of("inputs"));
  for (const Datum &parameter : taken)
    parameters.push_back(parameter.declare());
  return taken;
}

void StageFunction::offer(Datum datum, const std::string &value) {
  datum.takeFrom(value);
  if (datum.isKnown && !datum.semantic.starts_with("SV_") && shapes.suitsSignature(datum))
    offered.push_back(std::move(datum));
}

void StageFunction::report(const Data &taken, const Vertices &vertices) {
  for (auto [index, parameter] : llvm::enumerate(taken))
    source.report(parameter.name, parameter, vertices, dice.of("report").of(index), body);
  for (const Datum &field : Shapes::fieldsOf(taken))
    offer(field, find(taken, field.name));
}

void StageFunction::reportArray(const Datum &element, unsigned count, unsigned ownCount) {
  Dice own = dice.of("array").of(parameters.size());
  const unsigned vertex = own.below(count);
  const std::string fixed = fmt::format("{}[{}{}]", element.name, own.oneIn(2) ? "zero + " : "", vertex);
  const bool hasOwn = ownCount != 0 && ownCount <= count;
  if (own.oneIn(2)) {
    body.push_back({Source::loop("i", count, own)});
    source.report(element.name + "[i]", element, Vertices::upTo(count, "i"), own.of("report"), body);
    body.push_back({"}"});
  } else {
    source.report(fixed, element, {{vertex}}, own.of("report"), body);
  }
  for (Datum &field : Shapes::fieldsOf(element)) {
    if (!hasOwn)
      field.freezeAt(vertex);
    offer(field, (hasOwn ? element.name + "[v]" : fixed) + element.pathTo(field.name));
  }
}

Data StageFunction::plainOutputs(unsigned least, unsigned maxRows, Dice own) {
  Data copies;
  for (auto [index, candidate] : llvm::enumerate(offered)) {
    if (candidate.rows() >= maxRows || !own.of(index).oneIn(4))
      continue;
    maxRows -= candidate.rows();
    shapes.label(copies.emplace_back(candidate), own.of(index).of("label"));
  }
  Data fields = shapes.fields(Purpose::Signature, least, maxRows, own.of("fields"));
  for (auto [index, copy] : llvm::enumerate(copies))
    insertAnywhere(fields, copy, own.of("position").of(index));
  return fields;
}

/// They are positive, so they hide nothing.
void StageFunction::addDistances(Data &fields, Dice own) {
  std::vector<const char *> semantics{"SV_ClipDistance", "SV_ClipDistance1", "SV_CullDistance"};
  // lavapipe gives clip distances for cull distances to a stage that declares only the latter.
  if (source.options.isVulkan)
    semantics = own.oneIn(2) ? std::vector{"SV_CullDistance", "SV_CullDistance1"}
                             : std::vector{semantics[0], semantics[1]};
  unsigned rows = 0;
  for (const char *semantic : semantics) {
    Dice each = own.of(semantic);
    if (!each.oneIn(6) || rows++ == MaxDistanceRows)
      continue;
    Datum distances = shapes.systemValue(Datum::vector(Float, 1 + each.below(4)), semantic);
    distances.randomize(each.of("values"));
    distances.forEachScalar([](Datum &scalar) { scalar.base = std::abs(scalar.base); });
    insertAnywhere(fields, distances, each.of("position"));
  }
}

void StageFunction::chooseLayer(Data &fields, Dice own) {
  for (const char *semantic : {"SV_RenderTargetArrayIndex", "SV_ViewportArrayIndex"})
    if (own.of(semantic).oneIn(8))
      insertAnywhere(fields, shapes.systemValue(Datum::vector(Uint, 1), semantic),
                     own.of(semantic).of("position"));
}

Data StageFunction::outputs(Fate fate, Dice own) {
  Data fields = plainOutputs(1, MaxVertexRows, own.of("plain"));
  addDistances(fields, own.of("distances"));
  for (Datum &field : fields)
    field.forEachScalar([&](Datum &scalar) {
      if (fate == Fate::RasterizedInAnyOrder && !isInterpolated(field, scalar))
        scalar.freezeAt(0);
    });
  if (fate == Fate::Rasterized || fate == Fate::RasterizedInAnyOrder)
    chooseLayer(fields, own.of("layer"));
  if (fate != Fate::NextStage || own.oneIn(2)) {
    Datum position = shapes.systemValue(Datum::vector(Float, 4), "SV_Position");
    position.isKnown = false;
    position.takeFrom("corner(v)");
    insertAnywhere(fields, position, own.of("position"));
  }
  return fields;
}

void StageFunction::giveBack(const Datum &datum) {
  resultType = datum.orientation + datum.type;
  resultSemantic = datum.semantic.empty() ? "" : " : " + datum.semantic;
  body.push_back({datum.declare("result") + ";"});
  source.write("result", datum, dice.of("result"), body);
  body.push_back({"return result;"});
}

Data StageFunction::give(const Data &fields, const Data &between) {
  Dice own = dice.of("outputs");
  Data given =
      own.oneIn(2) ? shapes.divide(fields, own.of("divide")) : Data{shapes.enclose(fields, own.of("struct"))};
  const bool returns = given[0].form != Datum::Array && given[0].modifiers.empty() && !own.oneIn(3);
  for (const Datum &both : between)
    parameters.push_back("inout " + both.declare());
  for (auto [index, output] : llvm::enumerate(llvm::drop_begin(given, returns))) {
    parameters.push_back("out " + output.declare());
    source.write(output.name, output, own.of(index), body);
  }
  if (returns)
    giveBack(given[0]);
  // In a signature, the return value comes before the parameters.
  given.insert(given.begin() + returns, between.begin(), between.end());
  return Shapes::fieldsOf(given);
}

void StageFunction::finish(const std::string &attributes, const std::string &profile) {
  if (!profile.empty())
    source.entryPoints.push_back(name);
  if (!attributes.empty() || !profile.empty())
    source.add(attributes + (profile.empty() ? ""
                                             : fmt::format("{}//! stage {} {}", attributes.empty() ? "" : " ",
                                                           profile, name)));
  source.addFunction(
      fmt::format("{} {}({}){}", resultType, name, llvm::join(parameters, ", "), resultSemantic), body);
}

} // namespace hlslc::runtime::pipelines
