// The warnings that more than one file gives. Their names are DXC's.
#pragma once

#include "frontend/lex/diagnostics.h"

namespace hlslc::sema::warnings {

constexpr lex::Warning Conversion{"conversion"};
constexpr lex::Warning EffectsSyntax{"effects-syntax"};
constexpr lex::Warning IgnoredAttributes{"ignored-attributes"};
constexpr lex::Warning ReturnType{"return-type", lex::Severity::Error};

} // namespace hlslc::sema::warnings
