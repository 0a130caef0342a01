#include "driver/library/hlslc.h"

#include <doctest/doctest.h>

#include <cfenv>
#include <string>
#include <string_view>
#include <thread>
#include <vector>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace {

constexpr std::string_view Shader = "#include \"sub/scale.h\"\nRWBuffer<float> output;\n"
                                    "[numthreads(1, 1, 1)] void main() { output[0] = SCALE; }\n";

struct Includes {
  std::thread::id caller = std::this_thread::get_id();
  bool onCallersThread = true;
};

int include(void *data, const char *path, hlslc_bytes *contents) {
  auto &includes = *static_cast<Includes *>(data);
  includes.onCallersThread &= includes.caller == std::this_thread::get_id();
  constexpr std::string_view text = "cbuffer Settings { float gain; };\n#define SCALE gain";
  *contents = {text.data(), text.size()};
  return std::string_view(path) == "sub/scale.h";
}

struct Compiled {
  bool succeeded;
  std::string output;
  std::string messages;
  bool calledBackOnThisThread;
};

Compiled compile(std::string_view source, std::vector<const char *> arguments,
                 hlslc_output kind = HLSLC_OUTPUT_OBJECT, hlslc_context *context = nullptr) {
  Includes includes;
  hlslc_request request{
      arguments.data(), arguments.size(), {source.data(), source.size()}, include, &includes};
  hlslc_result *result = context ? hlslc_context_compile(context, &request) : hlslc_compile(&request);
  hlslc_bytes bytes = hlslc_result_output(result, kind);
  Compiled compiled{hlslc_result_succeeded(result) != 0, std::string(bytes.data, bytes.size),
                    hlslc_result_messages(result), includes.onCallersThread};
  hlslc_result_free(result);
  return compiled;
}

} // namespace

TEST_CASE("source in memory and an include callback give an object and reflection") {
  Compiled object = compile(Shader, {"-T", "cs_6_0"});
  CHECK(object.messages == "");
  CHECK(object.output.starts_with("DXBC"));
  CHECK(object.calledBackOnThisThread);
  Compiled json = compile(Shader, {"-T", "cs_6_0", "-reflect-json", "-"}, HLSLC_OUTPUT_REFLECTION_JSON);
  CHECK(json.output.find("\"gain\"") != std::string::npos);
}

TEST_CASE("a failure gives messages and no object") {
  Compiled compiled = compile("#include \"other.h\"", {"-T", "cs_6_0", "named.hlsl"});
  CHECK(!compiled.succeeded);
  CHECK(compiled.output.empty());
  CHECK(compiled.messages.starts_with("named.hlsl:1:10: error: included file 'other.h' is not found"));
}

TEST_CASE("the name of a source in memory does not make it IR") {
  CHECK(compile(Shader, {"-T", "cs_6_0", "a.hir"}).output == compile(Shader, {"-T", "cs_6_0"}).output);
}

TEST_CASE("the caller's floating-point state changes nothing, and is left alone") {
  constexpr std::string_view Folded =
      "RWBuffer<float> o; [numthreads(1, 1, 1)] void main() { float a = 1e-20, b = 3;"
      "o[0] = a * a; o[1] = 1 / b; o[2] = 0.7; o[3] = sqrt(b) + 16777216; }";
  const std::string expected = compile(Folded, {"-T", "cs_6_0"}).output;
  REQUIRE(!expected.empty());
  for (int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}) {
    std::fesetround(rounding);
#ifdef __SSE__
    constexpr unsigned FlushAndTreatAsZero = 0x8040;
    _mm_setcsr(_mm_getcsr() | FlushAndTreatAsZero);
#endif
    CHECK(compile(Folded, {"-T", "cs_6_0"}).output == expected);
    CHECK(std::fegetround() == rounding);
    std::fesetenv(FE_DFL_ENV);
  }
}

TEST_CASE("eight threads give the bytes that one gives") {
  const std::vector<const char *> targets[] = {{"-T", "cs_6_0"}, {"-T", "cs_6_0", "-spirv"}};
  const std::string expected[] = {compile(Shader, targets[0]).output, compile(Shader, targets[1]).output};
  REQUIRE(expected[0] != expected[1]);
  std::vector<int> matches(8);
  std::vector<std::thread> threads;
  for (int &count : matches)
    threads.emplace_back([&] {
      for (int i = 0; i < 10; ++i)
        count += compile(Shader, targets[i % 2]).output == expected[i % 2];
    });
  for (std::thread &thread : threads)
    thread.join();
  CHECK(matches == std::vector<int>(8, 10));
}

TEST_CASE("threads that share a context get what separate compiles give") {
  hlslc_context *context = hlslc_context_create();
  std::vector<std::thread> threads;
  for (int thread = 0; thread < 4; ++thread)
    threads.emplace_back([context] {
      for (const char *flag : {"-Dgain=first", "-spirv", "-Dgain=second", "-Dgain=first", "-Doutput=1"}) {
        const Compiled alone = compile(Shader, {"-T", "cs_6_0", flag});
        const Compiled together = compile(Shader, {"-T", "cs_6_0", flag}, HLSLC_OUTPUT_OBJECT, context);
        CHECK(together.output == alone.output);
        CHECK(together.messages == alone.messages);
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  hlslc_context_free(context);
}
