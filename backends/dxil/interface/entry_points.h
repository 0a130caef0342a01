#pragma once

#include "backends/dxil/interface/signatures.h"
#include "backends/dxil/write/symbols.h"

namespace hlslc::dxil {

/// The metadata of an entry point whose code is lowered. Reports the limits of its stage that it breaks.
EntryPoint describeEntryPoint(const Translation &translation, Symbols &symbols, const ir::EntryPoint &entry,
                              Signatures signatures);

Subobject describeSubobject(const ir::Module &module, const ir::Subobject &source);

} // namespace hlslc::dxil
