#include "frontend/ast/constant.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace hlslc::ast {
namespace {

int64_t fold(BinaryOp op, ScalarKind kind, int64_t a, int64_t b) {
  return foldBinary(op, kind, {.integer = a}, {.integer = b})->integer;
}

int64_t toInteger(double value, ScalarKind kind) {
  return convertScalar({.real = value}, ScalarKind::Double, kind).integer;
}

TEST_CASE("integers fold as 32-bit registers compute") {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    uint32_t a = random(), b = (random() >> random() % 32) | 1;
    CHECK(fold(BinaryOp::Mul, ScalarKind::UInt, a, b) == a * b);
    CHECK(fold(BinaryOp::Sub, ScalarKind::Int, int32_t(a), int32_t(b)) == int32_t(a - b));
    CHECK(fold(BinaryOp::Rem, ScalarKind::Int, int32_t(a), int32_t(b)) == int64_t(int32_t(a)) % int32_t(b));
    CHECK(fold(BinaryOp::Shr, ScalarKind::UInt, a, b) == a >> b % 32);
    CHECK(fold(BinaryOp::Shr, ScalarKind::Int, int32_t(a), b) == int32_t(a) >> b % 32);
  }
}

TEST_CASE("division never traps") {
  CHECK(fold(BinaryOp::Div, ScalarKind::Int64, INT64_MIN, -1) == INT64_MIN);
  CHECK(fold(BinaryOp::Div, ScalarKind::UInt64, -1, 2) == INT64_MAX);
  CHECK(!foldBinary(BinaryOp::Rem, ScalarKind::Int, {.integer = 1}, {.integer = 0}));
}

TEST_CASE("floats convert as Direct3D says") {
  CHECK(toInteger(-1.9, ScalarKind::Int) == -1);
  CHECK(toInteger(-1.9, ScalarKind::UInt) == 0);
  CHECK(toInteger(1e30, ScalarKind::Int) == INT32_MAX);
  CHECK(toInteger(1e30, ScalarKind::UInt) == UINT32_MAX);
  CHECK(toInteger(NAN, ScalarKind::Int) == 0);
  CHECK(toInteger(NAN, ScalarKind::Bool) == 1);
  CHECK(convertScalar({.integer = 2049}, ScalarKind::Int, ScalarKind::Float16).real == 2048);
  CHECK(convertScalar({.integer = -1}, ScalarKind::UInt64, ScalarKind::Float).real == std::ldexp(1.0, 64));
}

} // namespace
} // namespace hlslc::ast
