#pragma once

#include "backends/spirv/compilation.h"

namespace hlslc::spirv {

/// The storage class that an op wants its last operand in.
std::optional<spv::StorageClass> payloadStorage(const ir::Value *instruction);

/// A variable in such a class, for what the ref `like` points to.
ir::Global *createPayload(Compilation &compilation, const ir::Value *like, llvm::StringRef name,
                          spv::StorageClass storage);

} // namespace hlslc::spirv
