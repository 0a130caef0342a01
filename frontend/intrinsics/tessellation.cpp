// Patches, and the functions that correct tessellation factors for the hull shader's partitioning.
#include "frontend/intrinsics/table.h"

namespace hlslc::intrinsics {
namespace {

using ir::Op;
using ir::TessPartitioning;
using ir::Value;

bool hasControlPoints(const ObjectInfo &object) { return isPatch(object.kind); }

Value *emitControlPoint(const Site &site) { return site.builder.element(site.object, site[0]); }

bool makeConst(const Candidate &candidate) {
  candidate.call.result = candidate.context.withConst(candidate.call.result);
  return true;
}

class Factors {
public:
  explicit Factors(const Site &site)
      : site(site), builder(site.builder), partitioning(site.host.partitioning()) {
    if (partitioning == TessPartitioning::None)
      site.fail("tessellation factors can be processed only in a hull shader");
  }

  void processIsoline() const {
    site.give(site[2], roundUp(clampFactor(site[0])));
    site.give(site[3], roundUp(clampFactor(site[1])));
  }

  /// The row's op reduces the edges to an inside factor: Min, Max, or Add for their mean.
  void processEdges() const {
    site.give(site[2], roundUp(clampFactor(site[0])));
    Value *edges = builder.op(Op::Max, {site[0], site.constant(site[0], 1)});
    Value *scale = builder.op(Op::Saturate, {site[1]});
    Value *unrounded = clampFactor(builder.mul(reduce(site.op, edges), scale));
    Value *rounded = roundUp(unrounded);
    if (partitioning == TessPartitioning::FractionalOdd)
      rounded = unrounded = keepInterior(unrounded, reduce(site.op == Op::Max ? Op::Max : Op::Add, edges));
    const ir::Type *inside = site[3]->type->element;
    site.give(site[3], rounded->type == inside ? rounded : builder.splat(inside, rounded));
    site.give(site[4], unrounded->type == inside ? unrounded : builder.splat(inside, unrounded));
  }

private:
  Value *clampFactor(Value *factor) const {
    double least = partitioning == TessPartitioning::FractionalEven ? 2 : 1;
    double most = partitioning == TessPartitioning::FractionalOdd ? 63 : 64;
    return builder.op(Op::Clamp, {factor, site.constant(factor, least), site.constant(factor, most)});
  }

  Value *roundUp(Value *factor) const {
    if (partitioning == TessPartitioning::Integer)
      return builder.op(Op::Ceil, {factor});
    if (partitioning != TessPartitioning::Pow2)
      return factor;
    // Any bit of the mantissa carries into the exponent.
    Value *bits = builder.bitcast(factor, ir::ScalarKind::U32);
    Value *carried = builder.add(bits, site.module.constant(bits->type, 0x007FFFFF));
    return builder.bitcast(builder.op(Op::And, {carried, site.module.constant(bits->type, 0x7F800000)}),
                           ir::ScalarKind::F32);
  }

  /// One factor for each component of the inside scale, from its share of the edges.
  Value *reduce(Op op, Value *edges) const {
    ir::Values all = builder.parts(edges), reduced;
    unsigned share = all.size() / site[1]->type->width();
    for (unsigned first = 0; first < all.size(); first += share) {
      Value *value = all[first];
      for (unsigned i = 1; i < share; ++i)
        value = builder.op(op, {value, all[first + i]});
      reduced.push_back(op == Op::Add ? builder.mul(value, site.constant(value, 1.0 / share)) : value);
    }
    return builder.vector(reduced);
  }

  /// Under odd partitioning, scaling may not take a factor below 3, where the patch would lose its interior.
  Value *keepInterior(Value *scaled, Value *unscaled) const {
    auto raiseTo = [&](Value *factor, Value *floor) {
      Value *three = site.constant(factor, 3);
      Value *small = builder.op(Op::Less, {factor, three});
      return builder.select(small, builder.op(Op::Min, {floor, three}), factor);
    };
    Value *factor = raiseTo(scaled, clampFactor(unscaled));
    if (factor->type->isScalar())
      return factor;
    return raiseTo(factor, builder.splat(factor->type, builder.op(Op::Max, builder.parts(factor))));
  }

  const Site &site;
  ir::Builder &builder;
  TessPartitioning partitioning;
};

Value *emitIsolineFactors(const Site &site) {
  Factors(site).processIsoline();
  return nullptr;
}

Value *emitEdgeFactors(const Site &site) {
  Factors(site).processEdges();
  return nullptr;
}

constexpr Signature Triangle = "void(float<3>, float<1>, out float<3>, out float<1>, out float<1>)";
constexpr Signature Quad = "void(float<4>, float<1>, out float<4>, out float<2>, out float<2>)";
constexpr Signature Quad2D = "void(float<4>, float<2>, out float<4>, out float<2>, out float<2>)";

constexpr Intrinsic Rows[] = {
    {"[]", "ref element(uint)", emitControlPoint, hasControlPoints, makeConst},
    {"ProcessIsolineTessFactors", "void(float<1>, float<1>, out float<1>, out float<1>)", emitIsolineFactors},
    {"ProcessTriTessFactorsAvg", Triangle, {emitEdgeFactors, Op::Add}},
    {"ProcessTriTessFactorsMin", Triangle, {emitEdgeFactors, Op::Min}},
    {"ProcessTriTessFactorsMax", Triangle, {emitEdgeFactors, Op::Max}},
    {"ProcessQuadTessFactorsAvg", Quad, {emitEdgeFactors, Op::Add}},
    {"ProcessQuadTessFactorsMin", Quad, {emitEdgeFactors, Op::Min}},
    {"ProcessQuadTessFactorsMax", Quad, {emitEdgeFactors, Op::Max}},
    {"Process2DQuadTessFactorsAvg", Quad2D, {emitEdgeFactors, Op::Add}},
    {"Process2DQuadTessFactorsMin", Quad2D, {emitEdgeFactors, Op::Min}},
    {"Process2DQuadTessFactorsMax", Quad2D, {emitEdgeFactors, Op::Max}},
};

} // namespace

constexpr Table TessellationFunctions = Rows;

} // namespace hlslc::intrinsics
