// An editor for the tests: a folder of its own, and a server that it speaks the protocol to.
#pragma once

#include "driver/lsp/server.h"
#include "driver/os/compile_stack.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace hlslc::lsp {

using llvm::StringRef;
using Strings = std::vector<std::string>;

/// The value at a dotted path; null if there is none.
inline json::Value get(const json::Value &value, StringRef path) {
  const json::Value *found = value.getAsObject() ? findJson(*value.getAsObject(), path) : nullptr;
  return found ? *found : nullptr;
}
inline std::string textAt(const json::Value &value, StringRef path) {
  return get(value, path).getAsString().value_or("").str();
}
inline int64_t numberAt(const json::Value &value, StringRef path) {
  return get(value, path).getAsInteger().value_or(-1);
}
inline json::Array itemsOf(const json::Value &value) {
  return value.getAsArray() ? *value.getAsArray() : json::Array();
}
inline bool has(StringRef text, StringRef part) { return text.contains(part); }

class Editor {
public:
  static constexpr const char *ModernClient = R"({"textDocument": {
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
    "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}}}})";

  explicit Editor(std::map<std::string, std::string> files = {}, Settings settings = {},
                  StringRef abilities = ModernClient) {
    llvm::SmallString<128> created;
    REQUIRE(!llvm::sys::fs::createUniqueDirectory("hlslc lsp é", created));
    settings.directory = folder = canonicalPath(created);
    for (const auto &[name, text] : files)
      save(name, text);
    server.emplace(std::move(settings), [this](const json::Value &message) { take(message); });
    request("initialize", json::Object{{"rootUri", uriOfPath(folder)},
                                       {"capabilities", llvm::cantFail(json::parse(abilities))}});
  }
  ~Editor() { llvm::sys::fs::remove_directories(folder); }

  std::string uri(StringRef name) const { return uriOfPath(pathFrom(folder, name)); }

  void save(StringRef name, StringRef text) {
    std::string path = pathFrom(folder, name);
    std::error_code error = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
    llvm::raw_fd_ostream(path, error) << text;
    texts[name.str()] = text;
  }

  void notify(StringRef method, json::Object params, bool isThenQuiet = true) {
    deliver(json::Object{{"method", method}, {"params", std::move(params)}}, isThenQuiet);
  }
  /// The result, or else the error's message.
  json::Value request(StringRef method, json::Object params) {
    response = nullptr;
    deliver(json::Object{{"id", 1}, {"method", method}, {"params", std::move(params)}}, false);
    REQUIRE(numberAt(response, "id") == 1);
    return get(response, response.getAsObject()->get("error") ? "error.message" : "result");
  }

  /// Later calls are about this document.
  void open(const std::string &name) { open(name, texts.at(name)); }
  void open(const std::string &name, const std::string &text, bool isThenQuiet = true) {
    texts[current = name] = text;
    notify("textDocument/didOpen",
           json::Object{{"textDocument", json::Object{{"uri", uri(name)}, {"version", 1}, {"text", text}}}},
           isThenQuiet);
  }
  void replaceText(const std::string &text, bool isThenQuiet = true) {
    texts[current] = text;
    notify("textDocument/didChange",
           about(json::Object{{"contentChanges", json::Array{json::Object{{"text", text}}}}}), isThenQuiet);
  }
  json::Object about(json::Object params = {}) const {
    params["textDocument"] = json::Object{{"uri", uri(current)}};
    return params;
  }

  json::Value askAt(StringRef method, size_t offset, json::Object params = {}) {
    params["position"] = get(jsonRange(Lines(texts.at(current)), offset, offset), "start");
    return request("textDocument/" + method.str(), about(std::move(params)));
  }
  /// `place` is a piece of the text, with `^` for the cursor.
  json::Value ask(StringRef method, StringRef place, json::Object params = {}) {
    auto [before, after] = place.split('^');
    size_t start = texts.at(current).find(before.str() + after.str());
    REQUIRE_MESSAGE(start != std::string::npos, place.str());
    return askAt(method, start + before.size(), std::move(params));
  }
  std::string hover(StringRef place) { return textAt(ask("hover", place), "contents.value"); }
  /// With a space around each label.
  std::string completions(StringRef place, json::Object params = {}) {
    std::string labels = " ";
    for (const json::Value &item : itemsOf(get(ask("completion", place, std::move(params)), "items")))
      labels += textAt(item, "label") + " ";
    return labels;
  }
  /// Each as `file:line`, from 1.
  std::string places(StringRef method, StringRef place) {
    Strings found;
    for (const json::Value &location : itemsOf(ask(method, place)))
      found.push_back(nameOf(textAt(location, "uri")) + ":" +
                      std::to_string(numberAt(location, "range.start.line") + 1));
    return llvm::join(found, " ");
  }
  /// The last that were published, each as `line: message` and on a line of its own.
  std::string problems(const std::string &name) const {
    std::string text;
    for (const json::Value &one : diagnostics.at(name))
      text += std::to_string(numberAt(one, "range.start.line") + 1) + ": " + textAt(one, "message") + "\n";
    return text;
  }
  std::string problems() const { return problems(current); }

  /// Makes a WorkspaceEdit in `texts`.
  void apply(const json::Value &edit) {
    json::Value changes = get(edit, "changes");
    REQUIRE_MESSAGE(changes.getAsObject(), edit.getAsString().value_or("").str());
    for (const auto &[fileUri, edits] : *changes.getAsObject()) {
      std::string &text = texts.at(nameOf(fileUri));
      const std::string original = text;
      Lines lines(original);
      for (const json::Value &one : llvm::reverse(*edits.getAsArray())) {
        const json::Object *range = one.getAsObject()->getObject("range");
        size_t from = lines.offsetOf(*readPosition(range, "start"));
        text.replace(from, lines.offsetOf(*readPosition(range, "end")) - from, textAt(one, "newText"));
      }
    }
  }

  std::string folder, current;
  std::map<std::string, std::string> texts;
  std::map<std::string, json::Array> diagnostics;
  /// The parameters of the last other notification of each kind.
  json::Object notices;

private:
  std::string nameOf(StringRef fileUri) const { return pathOfUri(fileUri)->substr(folder.size() + 1); }

  void deliver(json::Value message, bool isThenQuiet) {
    std::string text = frame(message);
    driver::runOnCompileStacks(1, [&] {
      server->receive(StringRef(text).split("\r\n\r\n").second);
      if (isThenQuiet)
        server->finishWork();
    });
  }

  void take(const json::Value &sent) {
    json::Value message = llvm::cantFail(json::parse(StringRef(frame(sent)).split("\r\n\r\n").second));
    std::string method = textAt(message, "method");
    if (method == "textDocument/publishDiagnostics")
      diagnostics[nameOf(textAt(message, "params.uri"))] = itemsOf(get(message, "params.diagnostics"));
    else if (method.empty())
      response = std::move(message);
    else
      notices[method] = get(message, "params");
  }

  std::optional<Server> server;
  json::Value response = nullptr;
};

} // namespace hlslc::lsp
