// The warnings that more than one file gives. Their names are DXC's.
#pragma once

#include "frontend/lex/diagnostics.h"

namespace hlslc::sema::warnings {

constexpr lex::Warning conversion{"conversion"};
constexpr lex::Warning effectsSyntax{"effects-syntax"};
constexpr lex::Warning ignoredAttributes{"ignored-attributes"};
constexpr lex::Warning returnType{"return-type", lex::Severity::Error};

} // namespace hlslc::sema::warnings
