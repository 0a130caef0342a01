#pragma once

#include "ir/core/value.h"

namespace hlslc::text {

/// Whether a constant holds no infinity and no NaN, which few languages can spell.
bool isFiniteConstant(const ir::Value *constant);

/// The shortest decimal that reads back as this finite float Constant, whether it is rounded to its type
/// directly or through a double. It has a point or an exponent, and no suffix.
std::string floatDigits(const ir::Value *constant);

/// An integer Constant with its sign, and no suffix. Large unsigned ones that look like masks are
/// hexadecimal.
std::string integerDigits(const ir::Value *constant);

} // namespace hlslc::text
