#pragma once

#include "ir/core/root_signature.h"

namespace llvm {
class LLVMContext;
class MDNode;
class Metadata;
} // namespace llvm

namespace hlslc::native {

/// `!{owner, elements, i32 version}`, as LLVM's DirectX target expects of each entry of !dx.rootsignatures.
llvm::MDNode *rootSignatureMetadata(llvm::LLVMContext &context, llvm::Metadata *owner,
                                    const ir::RootSignature &signature);

} // namespace hlslc::native
