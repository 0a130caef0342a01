#include "driver/library/hlslc.h"

#include "driver/compile.h"
#include "driver/os/large_stack.h"
#include "frontend/lex/files.h"

#include <llvm/ADT/ArrayRef.h>

#include <condition_variable>

using namespace hlslc;

struct hlslc_result : driver::Result {};

namespace {

static_assert(static_cast<int>(driver::OutputKind::PrivateData) == HLSLC_OUTPUT_PRIVATE_DATA,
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
      hlslc_bytes contents{};
      if (request.include(request.user_data, wanted->c_str(), &contents))
        answer = std::make_unique<lex::File>(llvm::StringRef(contents.data, contents.size));
      wanted.reset();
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
    std::unique_lock lock(mutex);
    wanted = path.str();
    changed.notify_all();
    changed.wait(lock, [&] { return !wanted; });
    return std::move(answer);
  }

  const hlslc_request &request;
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<std::string> wanted;
  std::unique_ptr<lex::File> answer;
  bool finished = false;
};

const driver::Output *find(const hlslc_result *result, hlslc_output kind) {
  return result->find(static_cast<driver::OutputKind>(kind));
}

} // namespace

hlslc_result *hlslc_compile(const hlslc_request *request) {
  driver::Request job{.alwaysWantObject = true, .wantAllParts = true};
  for (const char *argument : llvm::ArrayRef(request->arguments, request->argument_count))
    if (argument)
      job.arguments.emplace_back(argument);
  if (request->source.data)
    job.source = llvm::StringRef(request->source.data, request->source.size);
  if (!request->include)
    return new hlslc_result{driver::compile(job)};

  CallbackFiles files(*request);
  job.files = &files;
  auto *result = new hlslc_result{{.messages = driver::noStackMessage}};
  auto compile = [&] {
    *result = {driver::compileOnThisStack(job)};
    files.finish();
  };
  driver::runOnLargeStacks(1, compile, [&] { files.serve(); });
  return result;
}

int hlslc_result_succeeded(const hlslc_result *result) { return result->succeeded; }

const char *hlslc_result_messages(const hlslc_result *result) { return result->messages.c_str(); }

hlslc_bytes hlslc_result_output(const hlslc_result *result, hlslc_output kind) {
  const driver::Output *output = find(result, kind);
  return output ? hlslc_bytes{output->bytes.c_str(), output->bytes.size()} : hlslc_bytes{};
}

const char *hlslc_result_output_name(const hlslc_result *result, hlslc_output kind) {
  const driver::Output *output = find(result, kind);
  return output && output->path != "-" ? output->path.c_str() : "";
}

void hlslc_result_free(hlslc_result *result) { delete result; }

const char *hlslc_version(void) { return driver::versionText().data(); }
