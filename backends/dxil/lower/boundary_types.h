// The types in which values cross between libraries. They are DXC's, down to the names of the structs, as its
// linker joins a call to a function only if the two have one type.
#pragma once

#include "ir/core/module.h"

#include <map>

namespace hlslc::dxil {

/// What the IR has no type for is a struct with one member, which the later steps leave as it is.
enum class Wrapper : uint8_t {
  None,
  Dimension,   ///< An array within an array, which is not to be flattened.
  VectorOfOne, ///< A scalar.
  /// All its scalars as one vector: by rows in a value, and in memory as its declaration says. In DXIL it is
  /// a struct of rows in either case, and code reaches the vector through a cast.
  Matrix
};

Wrapper wrapperOf(const ir::Type *type);

/// The name of a matrix's struct, without the "class." before it: "matrix.float.2.3".
std::string matrixName(const ir::Type *matrix, const ir::Spelling &spelling);

/// Whether a struct's first member is a base with nothing in it, which DXIL leaves out.
bool hasEmptyBase(const ir::Type *type);

/// Whether it is an array of arrays of minimum-precision scalars, to which the validator lets no code point.
bool mustStayFlat(const ir::Type *type);

class BoundaryTypes {
public:
  explicit BoundaryTypes(ir::Module &module) : module(module) {}

  /// In memory. It is `type` itself if nothing in that differs.
  const ir::Type *of(const ir::Type *type, const ir::Spelling &spelling);
  /// A value's matrix holds bools as they are.
  const ir::Type *ofValue(const ir::Type *type, const ir::Spelling &spelling);

private:
  const ir::Type *make(const ir::Type *type, const ir::Spelling &spelling);
  const ir::Type *wrap(Wrapper wrapper, const ir::Type *inner, std::string name = "");
  const ir::Type *wrapMatrix(const ir::Type *type, ir::ScalarKind kind, const ir::Spelling &spelling);

  ir::Module &module;
  std::map<std::tuple<const ir::Type *, bool, std::string>, const ir::Type *> known;
};

} // namespace hlslc::dxil
