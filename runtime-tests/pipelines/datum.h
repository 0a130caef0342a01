// What passes between stages: a type, together with the value that each of its scalars has at each vertex.
#pragma once

#include "runtime-tests/pipelines/dice.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

namespace hlslc::runtime::pipelines {

struct Number {
  const char *name;
  enum Kind : uint8_t { Bool, Int, Uint, Float } kind;
  /// 16 also for the types that have only that precision for certain.
  unsigned bits;
};

constexpr Number Float{"float", Number::Float, 32}, Int{"int", Number::Int, 32},
    Uint{"uint", Number::Uint, 32}, Bool{"bool", Number::Bool, 32};

enum class Interpolation : uint8_t { Perspective, Linear, Flat };

struct Datum {
  enum Form : uint8_t { Scalar, Vector, Matrix, Array, Struct } form = Scalar;
  /// Of a scalar, a vector or a matrix.
  Number number = Float;
  unsigned columns = 1;
  bool isRowMajor = false;
  /// As in `row_major`, `float2x3` and `[4]`. An array has its elements' orientation and type.
  std::string orientation, type = "float", extents;
  /// Components, elements or members. A matrix has its scalars here, row by row.
  std::vector<Datum> parts;

  /// As a member or a parameter.
  std::string name, modifiers, semantic;
  unsigned bitfieldWidth = 0;
  Interpolation interpolation = Interpolation::Perspective;

  /// A scalar is `base + step * v` at vertex `v`, and a bool is bit `step * v` of `base`. Floats are
  /// integers.
  int64_t base = 0, step = 0;
  /// If false, stages do not report it.
  bool isKnown = true;
  /// If it is not empty, the stage that writes the datum takes it from this expression.
  std::string formula;

  static Datum vector(Number number, unsigned width);
  static Datum matrix(Number number, unsigned rows, unsigned columns);
  static Datum array(const Datum &element, unsigned count);

  bool isNumeric() const { return form <= Matrix; }
  /// Without what only a member or a parameter has.
  std::string declare(const std::string &variable) const;
  /// As a member or a parameter.
  std::string declare() const;
  /// As in `.x` or `[1][2]`.
  std::string select(size_t part) const;
  /// From a struct, through those within it, to a member; empty if there is none of that name.
  std::string pathTo(const std::string &member) const;
  /// The most registers or locations that it can take, on any target.
  unsigned rows() const;
  bool holds(llvm::function_ref<bool(const Datum &)> test) const;
  void forEachScalar(llvm::function_ref<void(Datum &)> visit);
  std::vector<const Datum *> scalars() const;

  int64_t valueAt(unsigned vertex) const;
  /// An expression for a number, or a braced list, in terms of an int `v`.
  std::string text() const;

  void randomize(Dice dice);
  /// Gives it, at every vertex, the values that it has at this one.
  void freezeAt(unsigned vertex);
  /// Makes each part's formula the same part of `source`, or clears them if that is empty.
  void takeFrom(const std::string &source);
};

using Data = std::vector<Datum>;

} // namespace hlslc::runtime::pipelines
