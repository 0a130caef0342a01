#include "driver/lsp/server.h"

#include "driver/compile.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::lsp {
namespace {

using llvm::StringRef;

enum ErrorCode : int {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestFailed = -32803,
};

struct Feature {
  llvm::StringLiteral method;
  /// Null for one that the server answers itself.
  Answer (*answer)(const Query &);
  bool hasPosition = true;
};

constexpr Feature Features[] = {
    {"textDocument/completion", complete},
    {"textDocument/signatureHelp", signatureHelp},
    {"textDocument/hover", hover},
    {"textDocument/definition", definition},
    {"textDocument/declaration", declaration},
    {"textDocument/documentHighlight", highlights},
    {"textDocument/references", references},
    {"textDocument/prepareRename", prepareRename},
    {"textDocument/rename", rename},
    {"textDocument/documentSymbol", documentSymbols, false},
    {"textDocument/semanticTokens/full", semanticTokens, false},
    {"textDocument/codeAction", nullptr, false},
};

json::Value capabilities(bool canPrepareRename) {
  return json::Object{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", json::Object{{"openClose", true}, {"change", 2}, {"save", json::Object()}}},
      {"completionProvider", json::Object{{"triggerCharacters", json::Array{".", ":", "[", "#", "\"", "/"}}}},
      {"signatureHelpProvider", json::Object{{"triggerCharacters", json::Array{"(", ","}}}},
      {"hoverProvider", true},
      {"definitionProvider", true},
      {"declarationProvider", true},
      {"documentHighlightProvider", true},
      {"referencesProvider", true},
      {"renameProvider",
       canPrepareRename ? json::Value(json::Object{{"prepareProvider", true}}) : json::Value(true)},
      {"documentSymbolProvider", true},
      {"workspaceSymbolProvider", true},
      {"semanticTokensProvider", json::Object{{"legend", semanticTokenLegend()}, {"full", true}}},
      {"codeActionProvider", true},
      {"inactiveRegionsProvider", true},
  };
}

bool isTrue(const json::Object &root, StringRef path) {
  const json::Value *value = findJson(root, path);
  return value && value->getAsBoolean() == true;
}

/// One string, or each in an array.
std::vector<std::string> stringsAt(const json::Object &root, StringRef path) {
  const json::Value *value = findJson(root, path);
  std::vector<std::string> strings;
  for (const json::Value &item : !value                ? json::Array()
                                 : value->getAsArray() ? *value->getAsArray()
                                                       : json::Array{*value})
    if (std::optional<StringRef> text = item.getAsString())
      strings.emplace_back(*text);
  return strings;
}

std::vector<std::string> rootsOf(const json::Object &params) {
  std::vector<std::string> uris, roots;
  if (const json::Array *folders = params.getArray("workspaceFolders"))
    for (const json::Value &folder : *folders)
      if (folder.getAsObject())
        llvm::append_range(uris, stringsAt(*folder.getAsObject(), "uri"));
  for (const std::string &uri : uris.empty() ? stringsAt(params, "rootUri") : uris)
    if (std::optional<std::string> path = pathOfUri(uri))
      roots.push_back(canonicalPath(*path));
  return roots;
}

} // namespace

Server::Server(Settings settings, Send send)
    : settings(std::move(settings)), send(std::move(send)),
      checker(workspace, client,
              [this](StringRef method, json::Value params) { notify(method, std::move(params)); }) {}

bool Server::isExit(StringRef text) {
  constexpr size_t MaxBytesOfExit = 1000;
  std::optional<json::Value> message =
      text.size() < MaxBytesOfExit ? llvm::expectedToOptional(parseJson(text)) : std::nullopt;
  return message && message->getAsObject() &&
         message->getAsObject()->getString("method") == StringRef("exit");
}

void Server::receive(StringRef text) {
  llvm::Expected<json::Value> message = parseJson(text);
  if (!message)
    return refuse(nullptr, ParseError, "the message is not JSON: " + llvm::toString(message.takeError()));
  const json::Object *object = message->getAsObject();
  if (!object)
    return refuse(nullptr, InvalidRequest, "a message must be an object");
  // With no method, it is the answer to a request of ours, and none of those has a result.
  std::optional<StringRef> method = object->getString("method");
  if (!method)
    return;
  const json::Object none, *params = object->getObject("params");
  workspace.lookAgain();
  if (const json::Value *id = object->get("id"))
    answer(*id, *method, params ? *params : none);
  else if (phase == Phase::Running)
    takeNotice(*method, params ? *params : none);
  showProjectProblems();
}

void Server::work() {
  checker.step();
  if (checker.takeIndirectChange() && canRefreshColors)
    ask("workspace/semanticTokens/refresh", nullptr);
}

void Server::finishWork() {
  while (nextDelay())
    work();
}

void Server::answer(const json::Value &id, StringRef method, const json::Object &params) {
  auto reply = [&](json::Value result) {
    send(json::Object{{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}});
  };
  if (phase == Phase::Starting)
    return method == "initialize" ? reply(initialize(params))
                                  : refuse(id, ServerNotInitialized, "'initialize' must come first");
  if (phase == Phase::ShutDown || method == "initialize")
    return refuse(id, InvalidRequest,
                  phase == Phase::ShutDown ? "the server is shut down" : "the server is running already");
  if (method == "shutdown") {
    // A script that sends everything at once still gets its diagnostics.
    finishWork();
    phase = Phase::ShutDown;
    return reply(nullptr);
  }
  if (method == "workspace/symbol")
    return reply(symbolSearch.find(workspace, params.getString("query").value_or("")));

  const Feature *feature =
      llvm::find_if(Features, [&](const Feature &known) { return known.method == method; });
  if (feature == std::end(Features))
    return refuse(id, MethodNotFound, "there is no method '" + method + "'");
  Document *document = documentOf(params);
  std::optional<Position> position = readPosition(&params, "position");
  if (!document || (feature->hasPosition && !position))
    return refuse(id, InvalidParams, document ? "the request has no position" : "the document is not open");
  Query query{workspace, *document, client, params};
  // The compiler's text may have a last line end that the editor's lacks.
  query.offset =
      std::min(document->file->lines().offsetOf(position.value_or(Position())), document->text.size());
  Answer result = feature->answer ? feature->answer(query) : codeActions(query);
  result ? reply(std::move(*result)) : refuse(id, RequestFailed, llvm::toString(result.takeError()));
}

void Server::takeNotice(StringRef method, const json::Object &params) {
  const json::Object *about = params.getObject("textDocument");
  Document *document = documentOf(params);
  if (method == "initialized") {
    watchFiles();
  } else if (method == "textDocument/didOpen" && about && about->getString("uri")) {
    document = &workspace.open(*about->getString("uri"), about->getString("text").value_or("").str());
    document->version = about->getInteger("version").value_or(0);
  } else if (method == "textDocument/didChange" && document) {
    changeText(*document, params);
    document->version = about->getInteger("version").value_or(document->version + 1);
  } else if (method == "textDocument/didClose" && document) {
    checker.forget(*document);
    workspace.close(*document);
  } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
    workspace.searchAgain();
  } else {
    return;
  }
  // The document may be a project file.
  workspace.lookAgain();
  checker.suspectAll();
}

void Server::changeText(Document &document, const json::Object &params) {
  std::string text = document.text;
  const json::Array none, *changes = params.getArray("contentChanges");
  for (const json::Value &value : changes ? *changes : none) {
    const json::Object *change = value.getAsObject();
    if (!change || !change->getString("text"))
      continue;
    std::optional<Position> start = readPosition(change->getObject("range"), "start"),
                            end = readPosition(change->getObject("range"), "end");
    size_t from = 0, to = text.size();
    if (start && end) {
      Lines lines(text);
      from = lines.offsetOf(*start);
      to = std::max(from, lines.offsetOf(*end));
    }
    text.replace(from, to - from, *change->getString("text"));
  }
  workspace.setText(document, std::move(text));
}

Answer Server::codeActions(const Query &query) {
  const Lines &lines = query.file().lines();
  auto offsetOf = [&](StringRef key) {
    return lines.offsetOf(readPosition(query.params.getObject("range"), key).value_or(Position()));
  };
  std::vector<std::string> kinds = stringsAt(query.params, "context.only");
  if (!kinds.empty() && !llvm::is_contained(kinds, "quickfix"))
    return json::Array();
  return checker.problemsOf(query.document).fixesFor(offsetOf("start"), offsetOf("end"));
}

Document *Server::documentOf(const json::Object &params) {
  std::vector<std::string> uri = stringsAt(params, "textDocument.uri");
  auto found = workspace.documents.find(uri.empty() ? "" : uri.front());
  return found == workspace.documents.end() ? nullptr : &found->second;
}

json::Value Server::initialize(const json::Object &params) {
  phase = Phase::Running;
  readAbilities(params);
  settings.roots = rootsOf(params);
  if (settings.projectFiles.empty() && !settings.roots.empty())
    settings.directory = settings.roots.front();
  llvm::append_range(settings.projectFiles, stringsAt(params, "initializationOptions.project"));
  // An editor may take these from the settings of the folder that it opens.
  std::vector<std::string> flags = stringsAt(params, "initializationOptions.flags");
  dropPlugins(flags);
  llvm::append_range(settings.flags, flags);
  workspace.project.configure(settings);
  workspace.searchAgain();
  return json::Object{
      {"capabilities", capabilities(isTrue(params, "capabilities.textDocument.rename.prepareSupport"))},
      {"serverInfo", json::Object{{"name", "hlslc"}, {"version", driver::versionText().split(' ').second}}}};
}

void Server::readAbilities(const json::Object &params) {
  auto can = [&](StringRef path) { return isTrue(params, "capabilities." + path.str()); };
  client.markdown =
      llvm::is_contained(stringsAt(params, "capabilities.textDocument.hover.contentFormat"), "markdown");
  client.nestedSymbols = can("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
  client.parameterOffsets =
      can("textDocument.signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport");
  client.inactiveRegions = can("textDocument.inactiveRegionsCapabilities.inactiveRegions");
  canWatchFiles = can("workspace.didChangeWatchedFiles.dynamicRegistration");
  canRefreshColors = can("workspace.semanticTokens.refreshSupport");
}

void Server::watchFiles() {
  if (!canWatchFiles)
    return;
  json::Array watchers;
  for (const char *pattern :
       {"**/*.{hlsl,hlsli,h,fx,fxh,usf,ush,compute,batch,rsp}", "**/compile_commands.json"})
    watchers.push_back(json::Object{{"globPattern", pattern}});
  json::Object registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", json::Object{{"watchers", std::move(watchers)}}}};
  ask("client/registerCapability", json::Object{{"registrations", json::Array{std::move(registration)}}});
}

void Server::showProjectProblems() {
  constexpr int Warning = 2;
  for (const std::string &problem : workspace.project.takeProblems())
    notify("window/showMessage", json::Object{{"type", Warning}, {"message", jsonText("hlslc: " + problem)}});
}

void Server::refuse(const json::Value &id, int code, const llvm::Twine &message) {
  send(json::Object{{"jsonrpc", "2.0"},
                    {"id", id},
                    {"error", json::Object{{"code", code}, {"message", jsonText(message.str())}}}});
}

void Server::notify(StringRef method, json::Value params) {
  send(json::Object{{"jsonrpc", "2.0"}, {"method", method.str()}, {"params", std::move(params)}});
}

void Server::ask(StringRef method, json::Value params) {
  json::Object request{{"jsonrpc", "2.0"}, {"id", ++requestsSent}, {"method", method.str()}};
  if (!params.getAsNull())
    request["params"] = std::move(params);
  send(std::move(request));
}

} // namespace hlslc::lsp
