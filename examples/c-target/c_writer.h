#pragma once

#include "ir/core/module.h"

/// Whether an arithmetic op has a spelling in C.
bool canWrite(hlslc::ir::Op op);

/// The source of `void NAME(char *buffer(const char *slot))`, where a slot is a register such as "u0".
std::string writeC(hlslc::ir::Module &module, hlslc::ir::Function &function, llvm::StringRef name,
                   hlslc::ir::Diagnostics &diagnostics);
