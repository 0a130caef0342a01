// Random types, and the ways to spread a signature over structs and parameters.
#pragma once

#include "runtime-tests/pipelines/source.h"

#include <llvm/ADT/ArrayRef.h>

namespace hlslc::runtime::pipelines {

/// What a datum is for, which limits its type and its size.
enum class Purpose : uint8_t { VertexInput, Signature, HitAttributes, Payload };

/// The structs of the data that it gives are declared in the source.
class Shapes {
public:
  explicit Shapes(Source &source) : source(source) {}

  /// Named data with random values, of at most `maxRows` in all. For a signature, each has a semantic: it is
  /// a field.
  Data fields(Purpose purpose, unsigned least, unsigned maxRows, Dice dice);
  Datum payload(Purpose purpose, Dice dice);
  bool suitsSignature(const Datum &datum) const;
  /// Makes it a field of a signature, with a new name and semantic.
  void label(Datum &datum, Dice dice);
  Datum systemValue(Datum datum, const std::string &semantic);

  /// One struct, which may have a base and further structs within it, whose fields are these, in this order.
  Datum enclose(llvm::ArrayRef<Datum> fields, Dice dice, unsigned depth = 2);
  /// The same for a list of parameters or members, each of which is a field or such a struct.
  Data divide(llvm::ArrayRef<Datum> fields, Dice dice, unsigned depth = 2);
  /// Undoes both, and forgets the formulas.
  static Data fieldsOf(llvm::ArrayRef<Datum> data);

private:
  Number number(Purpose purpose, Dice dice) const;
  Datum numeric(Purpose purpose, Dice dice) const;
  /// No larger than `maxRows`, which is at least 1.
  Datum any(Purpose purpose, unsigned maxRows, unsigned depth, Dice dice);
  Data members(Purpose purpose, llvm::ArrayRef<Dice> each, unsigned maxRows, unsigned depth);

  Source &source;
  unsigned nextTextureCoordinate = 0;
  bool hasNestedArray = false;
};

} // namespace hlslc::runtime::pipelines
