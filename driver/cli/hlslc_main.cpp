#include "driver/cli/batch.h"
#include "driver/cli/bazel_worker.h"
#include "driver/cli/language_server.h"
#include "driver/cli/output_files.h"
#include "driver/os/out_of_memory.h"
#include "driver/os/start_up.h"

#include <llvm/Support/Path.h>

#include <cstdlib>

using namespace hlslc;

static bool run(int argc, char **argv) {
  driver::allowStreams();
  driver::tuneHeap();
  std::vector<std::string> arguments = driver::programArguments(argc, argv);
  if (llvm::Error error = cli::expandFlagFile(arguments)) {
    cli::writeStandardError("hlslc: error: " + llvm::toString(std::move(error)) + "\n");
    return false;
  }
  if (cli::takeWorkerFlag(arguments))
    return cli::serveBazel(arguments);
  const driver::Request request{.arguments = std::move(arguments),
                                .isNamedDxc = llvm::sys::path::stem(argv[0]) == "dxc",
                                .prefersColor = cli::standardErrorTakesColor(),
                                .skipCleanup = true};
  driver::Result result{.isOutOfMemory = true};
  driver::runOnCompileStackHere([&] { result = driver::compileOnThisStack(request); });
  if (result.isOutOfMemory)
    cli::exitOutOfMemory();
  if (result.batch)
    return result.batch->servesEditor ? cli::runLanguageServer(*result.batch) : cli::runBatch(*result.batch);

  std::string printed = cli::writeOutputFiles(result);
  cli::writeStandardError(result.messages);
  return cli::writeStandardOutput(printed) && result.succeeded;
}

int main(int argc, char **argv) {
  bool succeeded = false;
  if (!driver::runWithinMemory([&] { succeeded = run(argc, argv); }))
    cli::exitOutOfMemory();
#ifdef __LLVM_INSTR_PROFILE_GENERATE
  // The counts are written at exit.
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
#else
  // Nothing is buffered, and the system frees memory faster than destructors do.
  std::_Exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
#endif
}
