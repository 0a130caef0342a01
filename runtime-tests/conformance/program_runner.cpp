#include "runtime-tests/conformance/program_runner.h"

#include "runtime-tests/harness/compiler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <deque>

namespace hlslc::runtime::conformance {

llvm::Error ProgramRunner::run(Job &job) {
  const TemporaryFile code(job.shaders.front().code);
  std::deque<TemporaryFile> files;
  std::vector<std::string> arguments{code.path()};
  for (const Resource &resource : job.resources)
    arguments.push_back(resource.slot.name() + "=" +
                        files.emplace_back(llvm::toStringRef(resource.bytes)).path());
  if (const ProgramResult result = runProgram(program, arguments); !result.succeeded)
    return failure("the runner failed:\n" + result.output);

  for (auto [resource, file] : llvm::zip(job.resources, files)) {
    const std::string bytes = file.read();
    if (bytes.size() != resource.bytes.size())
      return failure("the runner changed the size of " + resource.slot.name());
    llvm::copy(bytes, resource.bytes.begin());
  }
  return llvm::Error::success();
}

} // namespace hlslc::runtime::conformance
