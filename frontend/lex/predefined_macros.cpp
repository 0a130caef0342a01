#include "frontend/lex/predefined_macros.h"

#include "frontend/lex/source.h"

#include <fmt/core.h>

#include <algorithm>

namespace hlslc::lex {

/// The version is that of the DXC whose behaviour is matched, since shaders test it to choose features.
/// `__has_include` is a placeholder that the preprocessor's callbacks evaluate.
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
#undef __has_include
#define __has_include
)";

static_assert(unsigned(ir::Stage::Library) == 6 && unsigned(ir::Stage::Amplification) == 14,
              "the macros number the stages as the IR does");
constexpr unsigned NoStage = 16;

std::string predefinedMacros(const SourceOptions &options) {
  const LanguageOptions &language = options.language;
  std::string text = FixedMacros.str();
  text += fmt::format("#define __HLSL_VERSION {}\n#define __SHADER_TARGET_STAGE {}\n"
                      "#define __SHADER_TARGET_MAJOR {}\n#define __SHADER_TARGET_MINOR {}\n",
                      language.version, language.profile ? unsigned(*language.profile) : NoStage,
                      language.modelMajor, language.modelMinor);
  if (language.native16BitTypes)
    text += "#define __HLSL_ENABLE_16_BIT 1\n";

  if (!options.defines.empty())
    text += "#line 1 \"<command line>\"\n";
  for (std::string define : options.defines) {
    std::replace_if(define.begin(), define.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
    auto [name, value] = llvm::StringRef(define).split('=');
    // A final backslash would join this line to the next.
    text += fmt::format("#define {} {}\n{}", name.str(), name.size() == define.size() ? "1" : value.str(),
                        value.rtrim().ends_with("\\") ? "\n" : "");
  }
  return text;
}

} // namespace hlslc::lex
