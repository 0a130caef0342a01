#include "frontend/lex/predefined_macros.h"

#include <fmt/core.h>

#include <algorithm>

namespace hlslc::lex {

/// The version is that of the DXC whose behaviour is matched, since shaders test it to choose features.
/// The time is fixed, as output must not depend on it.
constexpr llvm::StringLiteral FixedMacros = R"(#define __hlslc__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 0
#define __DXC_VERSION_COMMITS 0
#define __llvm__ 1
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __TIMESTAMP__ "Thu Jan  1 00:00:00 1970"
#define __has_attribute(name) 0
#define __has_builtin(name) 0
#define __has_cpp_attribute(name) 0
#define __has_declspec_attribute(name) 0
#define __has_extension(name) 0
#define __has_feature(name) 0
#define __has_warning(name) 0
)";

static_assert(unsigned(ir::Stage::Library) == 6 && unsigned(ir::Stage::Amplification) == 14,
              "the macros number the stages as the IR does");
constexpr unsigned NoStage = 16;

std::vector<std::string> predefinedMacros(const LanguageOptions &language) {
  std::vector<std::string> texts{FixedMacros.str()};
  auto define = [&](const char *name, unsigned value) {
    texts.push_back(fmt::format("#define {} {}\n", name, value));
  };
  define("__HLSL_VERSION", language.version);
  define("__SHADER_TARGET_STAGE", language.profile ? unsigned(*language.profile) : NoStage);
  define("__SHADER_TARGET_MAJOR", language.modelMajor);
  define("__SHADER_TARGET_MINOR", language.modelMinor);
  if (language.native16BitTypes)
    define("__HLSL_ENABLE_16_BIT", 1);
  return texts;
}

std::string definitionOf(llvm::StringRef define) {
  auto [name, value] = define.split('=');
  std::string line =
      fmt::format("#define {} {}", name.str(), name.size() == define.size() ? "1" : value.str());
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return line + '\n';
}

} // namespace hlslc::lex
