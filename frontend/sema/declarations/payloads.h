// The access qualifiers of ray payloads.
#pragma once

#include "frontend/sema/reporter.h"

namespace hlslc::sema {

void checkPayloadStruct(Reporter &report, const lex::LanguageOptions &options, const Record &record);
/// The last argument of a `TraceRay` in `caller`.
void checkPayloadArgument(Reporter &report, const Function *caller, const Expr *payload);

} // namespace hlslc::sema
