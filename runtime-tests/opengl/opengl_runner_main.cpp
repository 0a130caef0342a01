// The runner of `-target glsl`, for the protocol of docs/runners.md.
#include "runtime-tests/opengl/run_job.h"
#include "runtime-tests/runner/job_json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>
#include <iostream>

using namespace hlslc::runtime;
using llvm::json::Array;
using llvm::json::Object;

namespace {

void say(Object message) {
  llvm::outs() << llvm::json::Value(std::move(message)) << '\n';
  llvm::outs().flush();
}

Object greeting(const opengl::Driver &driver, const std::string &version) {
  Array flags{"-glsl-version=" + version}, lacks;
  if (driver.isEs) {
    flags.push_back("-glsl-flip-y");
    flags.push_back("-glsl-remap-z");
    lacks.push_back("64-bit");
  }
  if (!driver.extensions.contains("GL_KHR_shader_subgroup"))
    lacks.push_back("waves");
  return Object{{"protocol", ProtocolVersion}, {"flags", std::move(flags)}, {"lacks", std::move(lacks)}};
}

llvm::Expected<Object> answer(opengl::Driver &driver, llvm::StringRef line) {
  llvm::Expected<llvm::json::Value> message = llvm::json::parse(line);
  if (!message)
    return message.takeError();
  llvm::Expected<Job> job = readJob(message->getAsObject() ? *message->getAsObject() : Object());
  if (!job)
    return job.takeError();
  if (llvm::Error error = opengl::runJob(driver, *job))
    return error;
  return writeResults(*job);
}

} // namespace

int main(int argc, char **argv) {
  if (argc < 2 || argc > 3 || llvm::StringRef(argv[argc - 1]) != "--serve") {
    llvm::errs() << "usage: opengl-runner [450|300es|310es|320es] --serve\n";
    return 2;
  }
  const std::string version = argc == 3 ? argv[1] : "450";
  // The expected values assume llvmpipe, with waves of eight.
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", /*overwrite=*/false);
  setenv("LP_NATIVE_VECTOR_WIDTH", "256", /*overwrite=*/false);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", /*overwrite=*/false);
  llvm::Expected<std::unique_ptr<opengl::Driver>> driver = opengl::Driver::open(version.ends_with("es"));
  if (!driver) {
    say(Object{{"protocol", ProtocolVersion}, {"error", llvm::toString(driver.takeError())}});
    return EXIT_FAILURE;
  }
  say(greeting(**driver, version));
  for (std::string line; std::getline(std::cin, line);) {
    llvm::Expected<Object> result = answer(**driver, line);
    const std::string fault = result ? "" : llvm::toString(result.takeError());
    llvm::StringRef text = fault;
    const bool isLack = text.consume_front(LackPrefix);
    say(result ? std::move(*result) : Object{{isLack ? "lacks" : "error", text}});
  }
  return EXIT_SUCCESS;
}
