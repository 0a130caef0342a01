// The value of the expression of an `#if`.
#pragma once

#include "frontend/lex/token.h"

namespace hlslc::lex {

class Preprocessor;

/// Reads the preprocessor's expander up to an Eof. False after an error.
bool evaluateCondition(Preprocessor &preprocessor);

} // namespace hlslc::lex
