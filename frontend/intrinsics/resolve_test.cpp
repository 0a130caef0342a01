#include "frontend/intrinsics/resolve.h"

#include <doctest/doctest.h>

using namespace hlslc;
using namespace hlslc::intrinsics;
using enum ast::ScalarKind;

namespace {

struct Fixture {
  static constexpr TargetDescription WithVulkan{.vulkanFeatures = true};
  ast::Context context{lex::LanguageOptions{.target = &WithVulkan}};
  Failure failure;

  const ast::Expr *variable(const ast::Type *type) {
    auto *expr = context.make<ast::OpaqueExpr>();
    expr->type = type;
    expr->isLValue = true;
    return expr;
  }
  const ast::Expr *scalar(ast::ScalarKind kind) { return variable(context.scalarType(kind)); }
  const ast::Expr *vector(ast::ScalarKind kind, unsigned size) {
    return variable(context.vectorType(kind, size));
  }
  const ast::Expr *matrix(unsigned rows, unsigned columns) {
    return variable(context.matrixType(Float, rows, columns));
  }
  const ast::Expr *literal(int64_t value) {
    auto *expr = context.make<ast::ConstantExpr>();
    expr->type = context.scalarType(LiteralInt);
    expr->value.integer = value;
    return expr;
  }
  const ast::Type *object(llvm::StringRef name, Namespace scope = Namespace::Global) {
    return makeObjectType(context, lookup(scope, name, context.options).object, {}, failure);
  }

  static std::string describe(const std::optional<Call> &call) {
    if (!call)
      return "refused";
    std::string text = toString(call->result) + ":";
    for (const Parameter &parameter : call->parameters)
      text += (parameter.direction == Direction::In ? " " : " &") + toString(parameter.type);
    return text;
  }
  std::string call(llvm::StringRef name, llvm::ArrayRef<const ast::Expr *> args) {
    return describe(
        resolveFunction(context, lookup(Namespace::Global, name, context.options).value, {args}, failure));
  }
  std::string method(const ast::Type *type, llvm::StringRef name, llvm::ArrayRef<const ast::Expr *> args) {
    return describe(resolveMethod(context, type, name, {args}, failure));
  }
};

} // namespace

TEST_CASE_FIXTURE(Fixture, "arguments meet in one kind and the least shape") {
  CHECK(call("max", {scalar(Int), vector(UInt, 3)}) == "uint3: uint3 uint3");
  CHECK(call("lerp", {vector(Min16Float, 4), vector(Min16Float, 2), literal(1)}) ==
        "min16float2: min16float2 min16float2 min16float2");
  CHECK(call("sqrt", {vector(Double, 2)}) == "float2: float2");
  CHECK(call("select", {vector(Int, 2), literal(1), literal(2)}) == "int2: bool2 int2 int2");
  CHECK(call("max", {vector(Float, 4), matrix(2, 2)}) == "refused");
  CHECK(failure.argument == 1U);
}

TEST_CASE_FIXTURE(Fixture, "mul takes its form from its shapes") {
  CHECK(call("mul", {scalar(Float), matrix(2, 3)}) == "float2x3: float float2x3");
  CHECK(call("mul", {vector(Float, 3), vector(Float, 4)}) == "float: float3 float3");
  CHECK(call("mul", {vector(Float, 3), matrix(4, 2)}) == "float2: float3 float3x2");
  CHECK(call("mul", {matrix(2, 4), vector(Int, 3)}) == "float2: float2x3 float3");
  CHECK(call("mul", {matrix(2, 4), matrix(3, 1)}) == "float2x1: float2x3 float3x1");
}

TEST_CASE_FIXTURE(Fixture, "a literal that is not the result is unsigned where it can be") {
  CHECK(call("firstbithigh", {literal(5)}) == "uint: uint");
  CHECK(call("firstbithigh", {literal(-5)}) == "uint: int");
  CHECK(call("firstbithigh", {literal(int64_t(1) << 40)}) == "uint: uint64_t");
  CHECK(call("WaveActiveSum", {literal(1)}) == "int: int");
}

TEST_CASE_FIXTURE(Fixture, "an atomic takes the type of its destination") {
  CHECK(call("InterlockedMin", {scalar(Int64), scalar(UInt), scalar(Int)}) ==
        "void: &int64_t int64_t &int64_t");
  CHECK(call("InterlockedMin", {literal(1), literal(1)}) == "refused");
}

TEST_CASE_FIXTURE(Fixture, "the texture decides the parameters of a method") {
  const ast::Expr *sampler = variable(object("SamplerState")), *zero = literal(0), *size = scalar(Float);
  CHECK(method(object("Texture2DArray"), "SampleGrad", {sampler, zero, zero, zero, zero}) ==
        "float4: SamplerState float3 float2 float2 int2");
  CHECK(method(object("TextureCube"), "Sample", {sampler, zero, zero}) ==
        "float4: SamplerState float3 float");
  CHECK(method(object("SampledTexture3D", Namespace::Vk), "Sample", {zero}) == "float4: float3");
  CHECK(method(object("Texture2DMSArray"), "GetDimensions", {size, size, size, size}) ==
        "void: &float &float &float &float");
  CHECK(method(object("Texture3D"), "Gather", {sampler, zero}) == "refused");
}

TEST_CASE("Vulkan's names exist only for Vulkan") {
  lex::LanguageOptions options;
  for (bool vulkan : {false, true}) {
    const TargetDescription target{.vulkanFeatures = vulkan};
    options.target = &target;
    CHECK((lookup(Namespace::Vk, "RawBufferLoad", options).kind == Name::Kind::Function) == vulkan);
    CHECK((lookup(Namespace::Global, "SubpassInput", options).kind == Name::Kind::Object) == vulkan);
    CHECK(lookup(Namespace::Global, "RawBufferLoad", options).kind == Name::Kind::None);
    CHECK(lookup(Namespace::Global, "Sample", options).kind == Name::Kind::None);
  }
}
