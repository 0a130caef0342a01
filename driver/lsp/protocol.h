// The Language Server Protocol's framing and common values.
#pragma once

#include "driver/lsp/text.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/JSON.h>

#include <optional>
#include <string>

namespace hlslc::lsp {

namespace json = llvm::json;

/// A message with its header.
std::string frame(const json::Value &message);

/// Cuts a stream of bytes into the bodies of messages. What precedes a `Content-Length` is skipped.
class FrameReader {
public:
  void add(llvm::StringRef bytes) { pending += bytes; }
  std::optional<std::string> next();

private:
  std::string pending;
};

/// Mends text that is not UTF-8, and refuses nesting that could use up the stack.
llvm::Expected<json::Value> parseJson(llvm::StringRef text);

/// A JSON string that owns its text, and is UTF-8 whatever that was.
json::Value jsonText(llvm::StringRef text);
json::Value jsonRange(const Lines &lines, size_t begin, size_t end);
std::optional<Position> readPosition(const json::Object *object, llvm::StringRef key);
/// The value at a path such as "textDocument.hover.contentFormat"; null if there is none.
const json::Value *findJson(const json::Object &root, llvm::StringRef path);

/// Nothing unless it is a `file:` URI.
std::optional<std::string> pathOfUri(llvm::StringRef uri);
std::string uriOfPath(llvm::StringRef path);

} // namespace hlslc::lsp
