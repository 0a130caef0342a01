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
/// The members of one struct, at every depth, that have no leaves and yet cost time to walk.
constexpr unsigned emptyMembers = 4096;
/// The default arguments that one default argument uses, at every depth.
constexpr unsigned nestedDefaults = 1024;
/// The functions of one name in one scope. Each declaration and each call looks at them all.
constexpr unsigned overloads = 1024;
/// The namespaces that `using namespace` names. A search for a name may look in them all.
constexpr unsigned usedNamespaces = 1024;
/// The bytes of a namespace's qualified name, which the IR repeats in the name of each member.
constexpr unsigned namespaceNameBytes = 4096;
/// Those of one template. Each instance looks at them all.
constexpr unsigned partialSpecializations = 1024;
constexpr unsigned templateDepth = 256;
/// How many times, in one unit, a part of a template is instantiated.
constexpr unsigned templateInstantiations = 200'000;
/// The tokens that all instances of templates are parsed from.
constexpr unsigned instantiatedTokens = 16'000'000;

} // namespace hlslc::sema::limits
