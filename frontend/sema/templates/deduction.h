// Deduces template arguments by matching patterns against types.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

/// The arguments of a template while they are worked out. A null type is not known yet.
using Deduced = SmallVector<TemplateArg, 4>;

bool deduce(Context &context, TemplateArg pattern, TemplateArg actual, Deduced &deduced);
bool deduceAll(Context &context, ArrayRef<TemplateArg> patterns, ArrayRef<TemplateArg> actuals,
               Deduced &deduced);
bool isMoreSpecialized(Context &context, const Template &first, const Template &second);

} // namespace hlslc::sema
