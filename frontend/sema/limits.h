// The front end's limits, as docs/limits.md states them.
#pragma once

#include <cstdint>

namespace hlslc::sema::limits {

/// Brackets, blocks, operands, namespaces and structs inside one another.
constexpr unsigned nesting = 1024;
/// The arms of one `if` ... `else if`.
constexpr unsigned elseIfArms = 32768;
/// The longest chain of operators in one expression.
constexpr unsigned expressionHeight = 8192;
/// Arrays, structs and template arguments inside one another.
constexpr unsigned typeDepth = 256;
/// The scalars and objects that one type flattens to.
constexpr uint64_t typeLeaves = uint64_t(1) << 24;
/// The default arguments that one default argument uses, at every depth.
constexpr unsigned nestedDefaults = 1024;
/// The functions of one name in one scope. Each declaration and each call looks at them all.
constexpr unsigned overloads = 1024;
constexpr unsigned templateDepth = 256;
/// How many times, in one unit, a part of a template is instantiated.
constexpr unsigned templateInstantiations = 200'000;

} // namespace hlslc::sema::limits
