#include "frontend/rootsig/parser.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cmath>
#include <deque>

namespace hlslc::rootsig {
namespace {

using ir::DescriptorKind;
using llvm::StringRef;
using Part = ir::RootSignatureFault::Part;

/// Where one `Keyword(...)` and each of its fields stand in the text, so that a broken rule can point at
/// them.
struct Clause {
  Part part = Part::Signature;
  uint32_t index = 0, range = 0;
  StringRef keyword;
  llvm::SmallVector<std::pair<StringRef, StringRef>, 6> fields; ///< The field's name, and its value's token.

  const StringRef *find(StringRef field) const {
    for (const auto &[name, value] : fields)
      if (name == field)
        return &value;
    return nullptr;
  }
};

/// Recursive descent that stops at the first mistake. Keywords match in any letter case, as in DXC.
class Parser {
public:
  Parser(StringRef text, ir::RootSignature &signature, Scope scope, std::vector<Error> &errors)
      : text(text), token(text.take_front(0)), signature(signature), scope(scope), errors(errors) {
    advance();
  }

  bool parseSignature() {
    bool seenFlags = false;
    while (!token.empty()) {
      if (is("RootFlags")) {
        if (std::exchange(seenFlags, true))
          return fail(token, "there is a RootFlags already; join the flags with '|'");
        if (!parseRootFlags())
          return false;
      } else if (!parseParameter()) {
        return false;
      }
      if (!token.empty() && !expect(","))
        return false;
    }
    return validate();
  }

  bool parseOneParameter() {
    return parseParameter() && (token.empty() || expected("the end of the parameter")) && validate();
  }

private:
  void advance() {
    const char *start = std::find_if_not(token.end(), text.end(), llvm::isSpace);
    // A word runs on through dots and signs, so that `-1.5e+3f` is one token and `0x10` one mistake.
    const char *end = std::find_if_not(start, text.end(), [](char c) {
      return llvm::isAlnum(c) || c == '_' || c == '.' || c == '+' || c == '-' || !llvm::isASCII(c);
    });
    token = StringRef(start, end - start + (end == start && end != text.end()));
  }

  bool is(StringRef spelling) const {
    return token.size() == spelling.size() && (token == spelling || token.equals_insensitive(spelling));
  }

  bool accept(StringRef spelling) {
    bool found = is(spelling);
    if (found)
      advance();
    return found;
  }

  bool fail(StringRef at, std::string message) {
    errors.push_back({uint32_t(at.begin() - text.begin()), std::move(message)});
    return false;
  }

  bool expected(std::string_view what) {
    if (token.empty())
      return fail(token, fmt::format("expected {}, but the root signature ends", what));
    return fail(token, fmt::format("expected {} in the root signature, but found '{}'", what,
                                   std::string_view(token.take_front(80))));
  }

  bool expect(std::string_view spelling) {
    return accept(spelling) || expected(fmt::format("'{}'", spelling));
  }

  bool parseValue(uint32_t &value) {
    StringRef digits = token;
    digits.consume_front("+");
    if (digits.getAsInteger(10, value))
      return expected("a decimal number from 0 to 4294967295");
    advance();
    return true;
  }

  bool parseValue(float &value) {
    StringRef number = token;
    number.consume_back_insensitive("f");
    double wide = 0;
    if (number.find_first_not_of("0123456789.eE+-") != StringRef::npos || number.getAsDouble(wide))
      return expected("a number");
    // The usual spellings of FLT_MAX are a little above it, and round to it.
    constexpr double RoundsToInfinity = 0x1.ffffffp127;
    if (!(std::abs(wide) < RoundsToInfinity))
      return expected("a number that fits a float");
    value = float(std::clamp<double>(wide, -FLT_MAX, FLT_MAX));
    // `-0` is an integer, and so has no sign.
    if (value == 0 && token.find_first_of(".eEfF") == StringRef::npos)
      value = 0;
    advance();
    return true;
  }

  template <typename Enum>
  bool parseName(ir::RootSignatureNames names, Enum &value) {
    std::optional<uint32_t> found = ir::valueOf(names, token);
    if (!found)
      return expected(fmt::format("a name such as {}", names[1].name));
    value = Enum(*found);
    advance();
    return true;
  }

  bool parseFlags(ir::RootSignatureNames names, uint32_t &flags) {
    if (uint32_t number = 0; !token.getAsInteger(10, number) && number == 0) {
      advance();
      return true;
    }
    do {
      uint32_t flag = 0;
      if (scope != Scope::Local && is("LOCAL_ROOT_SIGNATURE"))
        return fail(token, "LOCAL_ROOT_SIGNATURE cannot be set in a global root signature");
      if (!parseName(names, flag))
        return false;
      flags |= flag;
    } while (accept("|"));
    return true;
  }

  bool parseRootFlags() {
    advance();
    return expect("(") && parseFlags(ir::rootFlagNames(), signature.flags) && expect(")");
  }

  /// Parses `Keyword(argument, ...)`.
  bool parseClause(Clause &clause, llvm::function_ref<bool()> parseArgument) {
    clause.keyword = token;
    advance();
    if (!expect("("))
      return false;
    do {
      if (!parseArgument())
        return false;
    } while (accept(","));
    if (!accept(")"))
      return expected("',' or ')'");
    clauses.push_back(clause);
    return true;
  }

  /// Consumes `name =`; the value follows.
  bool beginField(Clause &clause, StringRef name) {
    if (clause.find(name))
      return fail(token, fmt::format("{} is given more than once", name.str()));
    advance();
    if (!expect("="))
      return false;
    clause.fields.emplace_back(name, token);
    return true;
  }

  template <typename Value>
  bool parseField(Clause &clause, StringRef name, Value &value) {
    return beginField(clause, name) && parseValue(value);
  }

  template <typename Enum>
  bool parseField(Clause &clause, StringRef name, ir::RootSignatureNames names, Enum &value) {
    return beginField(clause, name) && parseName(names, value);
  }

  bool parseDescriptorFlags(Clause &clause, uint32_t &flags) {
    if (signature.version == ir::RootSignatureVersion::V1_0)
      return fail(token, "flags need root signature version 1.1");
    return beginField(clause, "flags") && parseFlags(ir::descriptorFlagNames(), flags);
  }

  /// The arguments that every clause with a register shares; any other token is a mistake.
  bool parseBinding(Clause &clause, DescriptorKind kind, uint32_t &shaderRegister, uint32_t &space) {
    if (is("space"))
      return parseField(clause, "space", space);
    if (token.size() < 2 || !StringRef("btus").contains(token[0]) || !llvm::isDigit(token[1]))
      return expected(fmt::format("a register or a field of {}", clause.keyword.str()));
    if (clause.find("register"))
      return fail(token, "the register is given more than once");
    if (token[0] != ir::registerLetter(kind) || token.drop_front().getAsInteger(10, shaderRegister))
      return expected(fmt::format("a register such as {}0", ir::registerLetter(kind)));
    clause.fields.emplace_back("register", token);
    advance();
    return true;
  }

  bool require(const Clause &clause, std::string_view field, std::string_view what) {
    return clause.find(field) || fail(clause.keyword, fmt::format("{} needs {}", clause.keyword.str(), what));
  }

  bool requireRegister(const Clause &clause) { return require(clause, "register", "a register"); }

  std::optional<DescriptorKind> descriptorKind() const {
    if (std::optional<uint32_t> kind = ir::valueOf(ir::descriptorKindNames(), token))
      return DescriptorKind(*kind);
    return std::nullopt;
  }

  bool parseParameter() {
    if (is("StaticSampler"))
      return parseStaticSampler();
    Clause clause{Part::Parameter, uint32_t(signature.parameters.size())};
    ir::RootParameter &parameter = signature.parameters.emplace_back();
    auto parseWithVisibility = [&](llvm::function_ref<bool()> parseArgument) {
      return parseClause(clause, [&] {
        return is("visibility")
                   ? parseField(clause, "visibility", ir::visibilityNames(), parameter.visibility)
                   : parseArgument();
      });
    };
    if (is("DescriptorTable")) {
      auto &table = parameter.contents.emplace<ir::DescriptorTable>();
      return parseWithVisibility([&] { return parseRange(clause.index, table); });
    }
    if (is("RootConstants")) {
      auto &constants = parameter.contents.emplace<ir::RootConstants>();
      auto parseArgument = [&] {
        return is("num32BitConstants")
                   ? parseField(clause, "num32BitConstants", constants.num32BitConstants)
                   : parseBinding(clause, DescriptorKind::CBV, constants.shaderRegister, constants.space);
      };
      return parseWithVisibility(parseArgument) && requireRegister(clause) &&
             require(clause, "num32BitConstants", "num32BitConstants");
    }
    std::optional<DescriptorKind> kind = descriptorKind();
    if (!kind || kind == DescriptorKind::Sampler)
      return expected("RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
    auto &descriptor = parameter.contents.emplace<ir::RootDescriptor>();
    descriptor.kind = *kind;
    auto parseArgument = [&] {
      return is("flags") ? parseDescriptorFlags(clause, descriptor.flags)
                         : parseBinding(clause, descriptor.kind, descriptor.shaderRegister, descriptor.space);
    };
    return parseWithVisibility(parseArgument) && requireRegister(clause);
  }

  bool parseRange(uint32_t parameterIndex, ir::DescriptorTable &table) {
    std::optional<DescriptorKind> kind = descriptorKind();
    if (!kind)
      return expected("CBV, SRV, UAV, Sampler or visibility");
    Clause clause{Part::Range, parameterIndex, uint32_t(table.ranges.size())};
    ir::DescriptorRange &range = table.ranges.emplace_back();
    range.kind = *kind;
    // `unbounded` and `DESCRIPTOR_RANGE_OFFSET_APPEND` both stand for the greatest number.
    auto parseNumberOr = [&](StringRef field, StringRef greatest, uint32_t &value) {
      value = UINT32_MAX;
      return beginField(clause, field) && (accept(greatest) || parseValue(value));
    };
    auto parseArgument = [&] {
      if (is("numDescriptors"))
        return parseNumberOr("numDescriptors", "unbounded", range.numDescriptors);
      if (is("offset"))
        return parseNumberOr("offset", "DESCRIPTOR_RANGE_OFFSET_APPEND", range.offset);
      if (is("flags"))
        return parseDescriptorFlags(clause, range.flags);
      return parseBinding(clause, range.kind, range.shaderRegister, range.space);
    };
    return parseClause(clause, parseArgument) && requireRegister(clause);
  }

  bool parseStaticSampler() {
    Clause clause{Part::StaticSampler, uint32_t(signature.staticSamplers.size())};
    ir::StaticSampler &sampler = signature.staticSamplers.emplace_back();
    return parseClause(clause, [&] { return parseSamplerArgument(clause, sampler); }) &&
           requireRegister(clause);
  }

  bool parseSamplerArgument(Clause &clause, ir::StaticSampler &sampler) {
    if (is("filter"))
      return parseField(clause, "filter", ir::filterNames(), sampler.filter);
    if (is("addressU"))
      return parseField(clause, "addressU", ir::addressModeNames(), sampler.addressU);
    if (is("addressV"))
      return parseField(clause, "addressV", ir::addressModeNames(), sampler.addressV);
    if (is("addressW"))
      return parseField(clause, "addressW", ir::addressModeNames(), sampler.addressW);
    if (is("mipLODBias"))
      return parseField(clause, "mipLODBias", sampler.mipLodBias);
    if (is("maxAnisotropy"))
      return parseField(clause, "maxAnisotropy", sampler.maxAnisotropy);
    if (is("comparisonFunc"))
      return parseField(clause, "comparisonFunc", ir::comparisonFuncNames(), sampler.comparisonFunc);
    if (is("borderColor"))
      return parseField(clause, "borderColor", ir::borderColorNames(), sampler.borderColor);
    if (is("minLOD"))
      return parseField(clause, "minLOD", sampler.minLod);
    if (is("maxLOD"))
      return parseField(clause, "maxLOD", sampler.maxLod);
    if (is("visibility"))
      return parseField(clause, "visibility", ir::visibilityNames(), sampler.visibility);
    return parseBinding(clause, DescriptorKind::Sampler, sampler.shaderRegister, sampler.space);
  }

  bool validate() {
    std::vector<ir::RootSignatureFault> faults =
        ir::validate(signature, scope == Scope::Standalone ? ir::RootSignatureHolder::Container
                                                           : ir::RootSignatureHolder::Module);
    constexpr size_t MaxReported = 20;
    for (ir::RootSignatureFault &fault : llvm::MutableArrayRef(faults).take_front(MaxReported))
      fail(locate(fault), std::move(fault.message));
    return faults.empty();
  }

  /// A part that is not in this text, as when appending, is reported at the text's start.
  StringRef locate(const ir::RootSignatureFault &fault) const {
    for (const Clause &clause : clauses) {
      if (clause.part == fault.part && clause.index == fault.index && clause.range == fault.range) {
        const StringRef *value = clause.find(fault.field);
        return value ? *value : clause.keyword;
      }
    }
    return text;
  }

  StringRef text;
  StringRef token; ///< Empty at the end of the text.
  ir::RootSignature &signature;
  Scope scope;
  std::vector<Error> &errors;
  std::deque<Clause> clauses;
};

} // namespace

std::optional<ir::RootSignature> parse(std::string_view text, ir::RootSignatureVersion version, Scope scope,
                                       std::vector<Error> &errors) {
  ir::RootSignature signature{version, scope == Scope::Local ? ir::RootFlags::LocalRootSignature : 0U};
  if (!Parser(text, signature, scope, errors).parseSignature())
    return std::nullopt;
  return signature;
}

bool appendParameter(std::string_view text, ir::RootSignature &signature, std::vector<Error> &errors) {
  ir::RootSignature extended = signature;
  if (!Parser(text, extended, Scope::Global, errors).parseOneParameter())
    return false;
  signature = std::move(extended);
  return true;
}

} // namespace hlslc::rootsig
