#include "driver/cli/batch.h"
#include "driver/cli/output_files.h"
#include "driver/cli/start_up.h"

#include <cstdlib>
#include <unistd.h>

using namespace hlslc;

static bool run(int argc, char **argv) {
  cli::tuneHeap();
  driver::Result result{.messages = driver::noStackMessage};
  cli::runOnLargeStackHere([&] {
    result = driver::compileOnThisStack({.arguments = {argv + 1, argv + argc}, .skipCleanup = true});
  });
  if (result.batch)
    return cli::runBatch(*result.batch);

  std::string printed = cli::writeOutputFiles(result);
  cli::writeAll(STDERR_FILENO, result.messages);
  return cli::writeStandardOutput(printed) && result.succeeded;
}

int main(int argc, char **argv) {
  // Nothing is buffered, and the system frees memory faster than destructors do.
  std::_Exit(run(argc, argv) ? EXIT_SUCCESS : EXIT_FAILURE);
}
