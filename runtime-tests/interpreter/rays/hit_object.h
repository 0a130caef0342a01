// What a ray found, between its traversal and its closest-hit or miss shader.
#pragma once

#include "runtime-tests/interpreter/machine.h"

namespace hlslc::runtime::interpreter {

/// What a triangle or an intersection shader says of a hit.
struct Report {
  float t = 0;
  uint32_t kind = 0;
  Memory attributes;
};

struct HitObject {
  bool isNop = true;
  Traversal traversal;
  Report report;
  /// In the table of hit groups or of miss shaders. A ray query gives none.
  std::optional<uint32_t> record;

  bool isHit() const { return traversal.committed.has_value(); }
  HitObject withRecord(uint32_t index) const;
  /// Zeros, unless it is a hit.
  Memory attributes(size_t size) const;
  /// The result of one of the operations that ask for a property.
  Cell read(const Call &call) const;
};

/// Undefined past the end of the record's constants.
Cell rootConstant(const ShaderRecord &record, uint32_t offset);

} // namespace hlslc::runtime::interpreter
