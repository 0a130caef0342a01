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
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_MIN_EXP__ (-1021)
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_MIN_EXP__ (-125)
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __TIMESTAMP__ "Thu Jan  1 00:00:00 1970"
#define __has_attribute(name) 0
#define __has_builtin(name) 0
#define __has_declspec_attribute(name) 0
#define __has_extension(name) 0
#define __has_feature(name) 0
)";

constexpr ConstantMacro ConstantMacros[] = {
    {"__GNUC__", "4"},
    {"__GNUC_MINOR__", "2"},
    {"__GNUC_PATCHLEVEL__", "1"},
    {"__GXX_ABI_VERSION", "1002"},
    {"__VERSION__", "\"4.2.1 Compatible hlslc\""},
    {"__clang_version__", "\"3.7\""},
    {"__ORDER_LITTLE_ENDIAN__", "1234"},
    {"__ORDER_BIG_ENDIAN__", "4321"},
    {"__ORDER_PDP_ENDIAN__", "3412"},
    {"__BYTE_ORDER__", "1234"},
    {"__LITTLE_ENDIAN__", "1"},
    {"__DECIMAL_DIG__", "17"},
    {"__DBL_DECIMAL_DIG__", "17"},
    {"__DBL_DENORM_MIN__", "4.9406564584124654e-324"},
    {"__DBL_DIG__", "15"},
    {"__DBL_EPSILON__", "2.2204460492503131e-16"},
    {"__DBL_HAS_DENORM__", "1"},
    {"__DBL_HAS_INFINITY__", "1"},
    {"__DBL_HAS_QUIET_NAN__", "1"},
    {"__DBL_MANT_DIG__", "53"},
    {"__DBL_MAX_10_EXP__", "308"},
    {"__DBL_MAX_EXP__", "1024"},
    {"__DBL_MAX__", "1.7976931348623157e+308"},
    {"__DBL_MIN__", "2.2250738585072014e-308"},
    {"__FLT_DECIMAL_DIG__", "9"},
    {"__FLT_DENORM_MIN__", "1.40129846e-45F"},
    {"__FLT_DIG__", "6"},
    {"__FLT_EPSILON__", "1.19209290e-7F"},
    {"__FLT_HAS_DENORM__", "1"},
    {"__FLT_HAS_INFINITY__", "1"},
    {"__FLT_HAS_QUIET_NAN__", "1"},
    {"__FLT_MANT_DIG__", "24"},
    {"__FLT_MAX_10_EXP__", "38"},
    {"__FLT_MAX_EXP__", "128"},
    {"__FLT_MAX__", "3.40282347e+38F"},
    {"__FLT_MIN__", "1.17549435e-38F"},
    {"__FLT_RADIX__", "2"},
};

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

llvm::ArrayRef<ConstantMacro> constantMacros() { return ConstantMacros; }

std::string definitionOf(llvm::StringRef define) {
  auto [name, value] = define.split('=');
  std::string line =
      fmt::format("#define {} {}", name.str(), name.size() == define.size() ? "1" : value.str());
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return line + '\n';
}

} // namespace hlslc::lex
