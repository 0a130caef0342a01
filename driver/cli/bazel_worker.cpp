// The messages are WorkRequest and WorkResponse of Bazel's worker_protocol.proto, each after its length.
#include "driver/cli/bazel_worker.h"

#include "driver/cli/output_files.h"
#include "driver/os/streams.h"
#include "driver/shared_work.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/MemoryBuffer.h>

namespace hlslc::cli {
namespace {

namespace fs = llvm::sys::fs;

/// A field's number and wire type.
enum Tag : uint8_t {
  Arguments = 1 << 3 | 2,
  RequestId = 3 << 3,
  ExitCode = 1 << 3,
  Output = 2 << 3 | 2,
};

struct WorkRequest {
  std::vector<std::string> arguments;
  uint64_t id = 0;
};

llvm::Expected<WorkRequest> parseRequest(llvm::StringRef bytes) {
  llvm::DataExtractor data(bytes, true, 8);
  llvm::DataExtractor::Cursor at(0);
  WorkRequest request;
  while (at && !data.eof(at)) {
    // Every field of a request is a number, or has a length.
    const uint64_t tag = data.getULEB128(at), number = data.getULEB128(at);
    const llvm::StringRef contents = (tag & 7) == 2 ? data.getBytes(at, number) : "";
    if (tag == Arguments)
      request.arguments.emplace_back(contents);
    else if (tag == RequestId)
      request.id = number;
  }
  if (llvm::Error error = at.takeError())
    return error;
  return request;
}

std::string respond(const WorkRequest &request, llvm::ArrayRef<std::string> commonArguments,
                    driver::SharedWork &shared) {
  std::vector<std::string> arguments = commonArguments.vec();
  llvm::append_range(arguments, request.arguments);
  driver::Result result;
  if (llvm::Error error = expandFlagFile(arguments))
    result.messages = "hlslc: error: " + llvm::toString(std::move(error)) + "\n";
  else
    result = driver::compile({.arguments = std::move(arguments), .shared = &shared});
  if (result.isOutOfMemory)
    exitOutOfMemory();
  const std::string printed = writeOutputFiles(result), all = result.messages + printed;
  const std::string text = llvm::json::isUTF8(all) ? all : llvm::json::fixUTF8(all);
  std::string fields, framed;
  llvm::raw_string_ostream body(fields), frame(framed);
  for (uint64_t number : std::initializer_list<uint64_t>{ExitCode, !result.succeeded, RequestId, request.id,
                                                         Output, text.size()})
    llvm::encodeULEB128(number, body);
  body << text;
  llvm::encodeULEB128(fields.size(), frame);
  return framed + fields;
}

/// Takes a message from the front of `input`, if all of it has arrived.
std::optional<std::string> takeMessage(std::string &input) {
  const llvm::DataExtractor data(input, true, 8);
  uint64_t start = 0;
  const uint64_t size = data.getULEB128(&start);
  if (start == 0 || input.size() - start < size)
    return std::nullopt;
  std::string message = input.substr(start, size);
  input.erase(0, start + size);
  return message;
}

} // namespace

llvm::Error expandFlagFile(std::vector<std::string> &arguments) {
  llvm::StringRef path = arguments.empty() ? "" : llvm::StringRef(arguments.back());
  if (!path.consume_front("--flagfile="))
    return llvm::Error::success();
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createStringError("cannot read the flag file '" + path + "': " + file.getError().message());
  arguments.pop_back();
  for (llvm::StringRef line : llvm::split((*file)->getBuffer(), '\n'))
    if (line.consume_back("\r"); !line.empty())
      arguments.emplace_back(line);
  return llvm::Error::success();
}

bool takeWorkerFlag(std::vector<std::string> &arguments) {
  return std::erase(arguments, "--persistent_worker") != 0;
}

bool serveBazel(llvm::ArrayRef<std::string> commonArguments) {
  driver::SharedWork shared;
  std::string input;
  std::vector<char> bytes(64 << 10);
  while (size_t count =
             llvm::expectedToOptional(fs::readNativeFile(fs::getStdinHandle(), bytes)).value_or(0)) {
    input.append(bytes.data(), count);
    while (std::optional<std::string> message = takeMessage(input)) {
      llvm::Expected<WorkRequest> request = parseRequest(*message);
      if (!request) {
        writeStandardError(
            "hlslc: error: a request from Bazel is damaged: " + llvm::toString(request.takeError()) + "\n");
        return false;
      }
      if (!writeStandardOutput(respond(*request, commonArguments, shared)))
        return false;
    }
  }
  if (!input.empty())
    writeStandardError("hlslc: error: the input ends within a request from Bazel\n");
  return input.empty();
}

} // namespace hlslc::cli
