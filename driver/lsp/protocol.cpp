#include "driver/lsp/protocol.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace hlslc::lsp {

using llvm::StringRef;

constexpr unsigned MaxJsonDepth = 200;

std::string frame(const json::Value &message) {
  std::string body;
  llvm::raw_string_ostream(body) << message;
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

std::optional<std::string> FrameReader::next() {
  constexpr llvm::StringLiteral Field = "content-length:";
  for (size_t end; (end = pending.find("\r\n\r\n")) != std::string::npos;) {
    StringRef header(pending.data(), end);
    size_t field = header.rfind_insensitive(Field), length = 0;
    if (field == StringRef::npos ||
        !llvm::to_integer(header.substr(field + Field.size()).split('\r').first.trim(), length, 10)) {
      pending.erase(0, end + 4);
      continue;
    }
    if (pending.size() - end - 4 < length)
      break;
    std::string body = pending.substr(end + 4, length);
    pending.erase(0, end + 4 + length);
    return body;
  }
  return std::nullopt;
}

llvm::Expected<json::Value> parseJson(StringRef text) {
  int64_t depth = 0;
  bool isQuoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    isQuoted ^= c == '"';
    at += isQuoted && c == '\\';
    depth += isQuoted ? 0 : (c == '[' || c == '{') - (c == ']' || c == '}');
    if (depth > MaxJsonDepth)
      return llvm::createStringError("it nests deeper than the limit of " + llvm::Twine(MaxJsonDepth));
  }
  return json::isUTF8(text) ? json::parse(text) : json::parse(json::fixUTF8(text));
}

json::Value jsonText(StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

json::Value jsonRange(const Lines &lines, size_t begin, size_t end) {
  auto at = [&](size_t offset) {
    Position position = lines.positionOf(offset);
    return json::Object{{"line", position.line}, {"character", position.character}};
  };
  return json::Object{{"start", at(begin)}, {"end", at(end)}};
}

std::optional<Position> readPosition(const json::Object *object, StringRef key) {
  const json::Object *position = object ? object->getObject(key) : nullptr;
  if (!position || !position->getInteger("line") || !position->getInteger("character"))
    return std::nullopt;
  return Position{*position->getInteger("line"), *position->getInteger("character")};
}

const json::Value *findJson(const json::Object &root, StringRef path) {
  auto [key, rest] = path.split('.');
  if (rest.empty())
    return root.get(key);
  const json::Object *inner = root.getObject(key);
  return inner ? findJson(*inner, rest) : nullptr;
}

std::optional<std::string> pathOfUri(StringRef uri) {
  if (!uri.consume_front_insensitive("file:"))
    return std::nullopt;
  // Any other host stays, and makes it a path on the network.
  if (uri.starts_with("///") || uri.starts_with("//localhost/"))
    uri = uri.substr(uri.find('/', 2));
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t byte = uri[at];
    if (byte == '%' && at + 2 < uri.size() && llvm::tryGetHexFromNibbles(uri[at + 1], uri[at + 2], byte))
      at += 2;
    path += char(byte);
  }
  bool hasDrive = path.size() > 2 && path[2] == ':' && llvm::sys::path::is_separator('\\');
  return path.substr(hasDrive);
}

std::string uriOfPath(StringRef path) {
  std::string slashed = llvm::sys::path::convert_to_slash(path);
  std::string uri = slashed.starts_with("//") ? "file:" : slashed.starts_with("/") ? "file://" : "file:///";
  for (char c : slashed)
    uri += llvm::isAlnum(c) || StringRef("/-._~:").contains(c) ? std::string(1, c)
                                                               : "%" + llvm::toHex(StringRef(&c, 1));
  return uri;
}

} // namespace hlslc::lsp
