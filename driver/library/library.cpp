#include "driver/library/library.h"

#include "driver/compile.h"
#include "driver/os/compile_stack.h"
#include "driver/os/out_of_memory.h"
#include "driver/shared_work.h"
#include "frontend/lex/files.h"

#include <llvm/ADT/ArrayRef.h>

#include <condition_variable>

using namespace hlslc;

struct hlslc_result : driver::Result {};
struct hlslc_context : driver::SharedWork {};

namespace {

static_assert(static_cast<int>(driver::OutputKind::DebugFile) == HLSLC_OUTPUT_PDB,
              "the two enums list the same outputs in the same order");

/// The compile runs on a thread with a large stack, but a callback may rely on the caller's locks and
/// thread-local data. So the caller's thread, which has nothing else to do, serves the requests.
class CallbackFiles final : public lex::MemoryFiles {
public:
  explicit CallbackFiles(const hlslc_request &request) : request(request) {}

  /// On the caller's thread: answers `load` until `finish`.
  void serve() {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [&] { return wanted || finished; });
      if (finished)
        return;
      answer = {};
      exists = request.include(request.user_data, wanted, &answer) != 0;
      wanted = nullptr;
      changed.notify_all();
    }
  }

  void finish() {
    std::lock_guard lock(mutex);
    finished = true;
    changed.notify_all();
  }

private:
  std::unique_ptr<lex::File> load(llvm::StringRef path) override {
    // Nothing is allocated under the lock, which running out of memory would leave held.
    const std::string name = path.str();
    {
      std::unique_lock lock(mutex);
      wanted = name.c_str();
      changed.notify_all();
      changed.wait(lock, [&] { return !wanted; });
    }
    return exists ? std::make_unique<lex::File>(llvm::StringRef(answer.data, answer.size)) : nullptr;
  }

  const hlslc_request &request;
  std::mutex mutex;
  std::condition_variable changed;
  const char *wanted = nullptr;
  hlslc_bytes answer{};
  bool exists = false;
  bool finished = false;
};

const driver::Output *find(const hlslc_result *result, hlslc_output kind) {
  return result->find(static_cast<driver::OutputKind>(kind));
}

/// The answer when not even a result can be allocated.
const hlslc_result &outOfMemory() {
  static const hlslc_result result{{.isOutOfMemory = true}};
  return result;
}

driver::Result compile(const hlslc_request &request, driver::Request job) {
  job.alwaysWantObject = job.wantAllParts = true;
  for (const char *argument : llvm::ArrayRef(request.arguments, request.argument_count))
    if (argument)
      job.arguments.emplace_back(argument);
  if (request.source.data)
    job.source = llvm::StringRef(request.source.data, request.source.size);
  if (!request.include)
    return driver::compile(job);

  CallbackFiles files(request);
  job.files = &files;
  driver::Result result{.isOutOfMemory = true};
  auto work = [&] {
    result = driver::compileOnThisStack(job);
    files.finish();
  };
  driver::runOnCompileStacks(1, work, [&] { files.serve(); });
  return result;
}

} // namespace

driver::Result library::compileAsDxc(const hlslc_request &request, bool embedsDebugInfo,
                                     driver::SharedWork *shared) {
  return compile(request, {.shared = shared, .isDxcLibrary = true, .embedsDebugInfo = embedsDebugInfo});
}

hlslc_result *hlslc_compile(const hlslc_request *request) { return hlslc_context_compile(nullptr, request); }

hlslc_context *hlslc_context_create(void) {
  hlslc_context *context = nullptr;
  return driver::runWithinMemory([&] { context = new hlslc_context; }) ? context : nullptr;
}

void hlslc_context_free(hlslc_context *context) { delete context; }

hlslc_result *hlslc_context_compile(hlslc_context *context, const hlslc_request *request) {
  hlslc_result *result = nullptr;
  bool hadMemory =
      driver::runWithinMemory([&] { result = new hlslc_result{compile(*request, {.shared = context})}; });
  return hadMemory ? result : const_cast<hlslc_result *>(&outOfMemory());
}

int hlslc_result_succeeded(const hlslc_result *result) { return result->succeeded; }

const char *hlslc_result_messages(const hlslc_result *result) {
  return result->isOutOfMemory ? driver::OutOfMemoryMessage : result->messages.c_str();
}

hlslc_bytes hlslc_result_output(const hlslc_result *result, hlslc_output kind) {
  const driver::Output *output = find(result, kind);
  return output ? hlslc_bytes{output->bytes.c_str(), output->bytes.size()} : hlslc_bytes{};
}

const char *hlslc_result_output_name(const hlslc_result *result, hlslc_output kind) {
  const driver::Output *output = find(result, kind);
  return output && output->path != "-" ? output->path.c_str() : "";
}

void hlslc_result_free(hlslc_result *result) {
  if (result != &outOfMemory())
    delete result;
}

const char *hlslc_version(void) { return driver::versionText().data(); }
