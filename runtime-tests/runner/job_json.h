// Jobs and their results as the messages of docs/runners.md, for both ends of the pipe.
#pragma once

#include "runtime-tests/runner/job.h"

#include <llvm/Support/JSON.h>

namespace hlslc::runtime {

constexpr int ProtocolVersion = 1;

/// Gives each used resource of the shaders' reflection its `slots`, and adds those that the job lacks.
llvm::Expected<llvm::json::Object> writeJob(Job &job);
llvm::Expected<Job> readJob(const llvm::json::Object &message);

/// The answer to a job that has run.
llvm::json::Object writeResults(const Job &job);
llvm::Error readResults(const llvm::json::Object &answer, Job &job);

/// The objects in the array `key`, which may be absent.
std::vector<const llvm::json::Object *> objectsIn(const llvm::json::Object &owner, llvm::StringRef key);
/// Likewise, the strings.
std::vector<std::string> stringsIn(const llvm::json::Object &owner, llvm::StringRef key);

} // namespace hlslc::runtime
