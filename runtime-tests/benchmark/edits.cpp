#include "driver/lsp/protocol.h"
#include "runtime-tests/benchmark/benchmark.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace hlslc::benchmark {
namespace {

namespace json = llvm::json;
using Clock = std::chrono::steady_clock;

constexpr size_t MaxShaders = 10;
constexpr std::chrono::milliseconds BetweenKeys(30);

/// A running `hlslc -lsp`, with one document open.
class Session {
public:
  Session(const std::string &hlslc, const std::string &database, const std::string &path, std::string text)
      : uri(lsp::uriOfPath(path)), text(std::move(text)) {
    int ends[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 && (child = fork()) == 0) {
      if (dup2(ends[1], STDIN_FILENO) >= 0 && dup2(ends[1], STDOUT_FILENO) >= 0)
        execl(hlslc.c_str(), hlslc.c_str(), "-lsp", "-batch", database.c_str(), nullptr);
      _exit(127);
    }
    close(ends[1]);
    stream = ends[0];
    post(json::Object{{"id", 0}, {"method", "initialize"}});
    post(json::Object{
        {"method", "textDocument/didOpen"},
        {"params",
         json::Object{{"textDocument",
                       json::Object{{"uri", uri}, {"version", 0}, {"text", lsp::jsonText(this->text)}}}}}});
    awaitDiagnostics();
  }
  ~Session() {
    close(stream);
    if (child > 0)
      waitpid(child, nullptr, 0);
  }

  /// Seconds from sending the text, with one more function, to its diagnostics. Infinite if they are wrong.
  double timeEdit(bool hasMistake) {
    std::this_thread::sleep_for(BetweenKeys);
    std::string edited =
        fmt::format("{}\nfloat edited() {{ return {}{}; }}\n", text, hasMistake ? "mistyped" : "", ++version);
    Clock::time_point start = Clock::now();
    post(json::Object{
        {"method", "textDocument/didChange"},
        {"params",
         json::Object{{"textDocument", json::Object{{"uri", uri}, {"version", version}}},
                      {"contentChanges", json::Array{json::Object{{"text", lsp::jsonText(edited)}}}}}}});
    std::string answer = awaitDiagnostics();
    double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    return !answer.empty() && llvm::StringRef(answer).count("\"severity\":1") == hasMistake ? seconds
                                                                                            : INFINITY;
  }

private:
  void post(json::Value message) const {
    std::string bytes = lsp::frame(message);
    send(stream, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  /// Empty if the server has gone.
  std::string awaitDiagnostics() {
    for (char bytes[4096];;) {
      while (std::optional<std::string> message = frames.next())
        if (llvm::StringRef(*message).contains(fmt::format("\"version\":{}}}", version)))
          return *message;
      ssize_t count = read(stream, bytes, sizeof(bytes));
      if (count <= 0)
        return "";
      frames.add({bytes, size_t(count)});
    }
  }

  std::string uri, text;
  int64_t version = 0;
  pid_t child = -1;
  int stream = -1;
  lsp::FrameReader frames;
};

/// The DXIL compiles with the most text after preprocessing, each file once, and their sizes.
std::vector<std::pair<size_t, const Compile *>> largestOf(const Settings &settings, const Scratch &scratch) {
  std::vector<std::pair<size_t, const Compile *>> sized;
  for (const Compile &compile : settings.compiles) {
    if (compile.target != "dxil" ||
        llvm::any_of(sized, [&](const auto &known) { return known.second->file == compile.file; }))
      continue;
    Command command = compile.command(settings.hlslc, scratch.path("out"));
    command.emplace_back("-P");
    if (scratch.measure(command, compile.directory).succeeded)
      sized.emplace_back(scratch.read("out").size(), &compile);
  }
  llvm::sort(sized, [](const auto &a, const auto &b) { return a > b; });
  sized.resize(std::min(sized.size(), MaxShaders));
  return sized;
}

/// The other compiler's time to preprocess, parse and check `text`. For DXC that is `-verify`.
double timeParse(const Compile &compile, const std::string &text, const Settings &settings,
                 const Scratch &scratch) {
  scratch.write("parsed.hlsl", "// expected-no-diagnostics\n" + text);
  Command command{settings.other, settings.other == settings.hlslc ? "-fsyntax-only" : "-verify",
                  "-no-warnings", scratch.path("parsed.hlsl")};
  llvm::append_range(command, compile.flags);
  Usage usage = scratch.measure(command, compile.directory, settings.runs);
  return usage.succeeded || text.empty() ? usage.wallSeconds : NAN;
}

} // namespace

bool measureEdits(const Settings &settings) {
  Scratch scratch;
  fmt::print("From an edit to its diagnostics, beside the other compiler's parse without its start-up (ms)\n"
             "{:>6}{:>9}{:>9}{:>9}{:>8}\n",
             "KiB", "sound", "mistake", "other", "ratio");
  std::vector<double> ratios;
  for (auto [size, compile] : largestOf(settings, scratch)) {
    llvm::SmallString<128> directory(compile->directory);
    llvm::sys::fs::make_absolute(directory);
    std::string path = (directory + "/" + compile->file).str();
    scratch.write("compile_commands.json",
                  llvm::formatv("{0}", json::Value(json::Array{
                                           json::Object{{"directory", directory.str()},
                                                        {"file", compile->file},
                                                        {"arguments", compile->command("hlslc", "unused")}}}))
                      .str());
    double best[] = {INFINITY, INFINITY};
    {
      Session session(settings.hlslc, scratch.path("compile_commands.json"), path,
                      (*llvm::MemoryBuffer::getFile(path))->getBuffer().str());
      for (unsigned run = 0; run < 2 * settings.runs; ++run)
        best[run % 2] = std::min(best[run % 2], session.timeEdit(run % 2));
    }
    double other = timeParse(*compile, "#include \"" + path + "\"\n", settings, scratch) -
                   timeParse(*compile, "", settings, scratch);
    if (!std::isfinite(best[0] + best[1] + other)) {
      fmt::print("error: {} fails on {}\n", std::isfinite(other) ? "hlslc" : "the other compiler",
                 compile->file);
      return false;
    }
    ratios.push_back(other / std::max(best[0], best[1]));
    fmt::print("{:>6}{:>9.1f}{:>9.1f}{:>9.1f}{:>8.1f}  {}\n", size >> 10, best[0] * 1e3, best[1] * 1e3,
               other * 1e3, ratios.back(), compile->file);
  }
  if (!ratios.empty())
    fmt::print("lowest ratio: {:.1f}\n", *llvm::min_element(ratios));
  return !ratios.empty();
}

} // namespace hlslc::benchmark
