#include "frontend/sema/declarations/attributes.h"

#include "frontend/ast/constant.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/warnings.h"
#include "ir/support/spelling.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning UnknownAttribute{"unknown-attributes"};
constexpr lex::Warning StatementAttribute{"attribute-statement"};
constexpr lex::Warning AttributeType{"attribute-type"};

struct AttrInfo {
  llvm::StringLiteral spelling, arguments, subjects;
};

constexpr AttrInfo AttributeTable[] = {
#define HLSLC_ROW(name, spelling, arguments, subjects) {spelling, arguments, subjects},
    HLSLC_ATTRIBUTES(HLSLC_ROW)
#undef HLSLC_ROW
};

const AttrInfo *findAttribute(StringRef name) {
  for (const AttrInfo &info : AttributeTable)
    if (info.spelling.size() == name.size() && info.spelling.equals_insensitive(name))
      return &info;
  return nullptr;
}

void warnOfUnknownAttribute(Reporter &report, StringRef name, Loc loc) {
  Speller speller(name);
  for (const AttrInfo &info : AttributeTable)
    speller.offer(info.spelling);
  report.warning(UnknownAttribute, loc,
                 "there is no attribute " + quote(name) + ", so it is ignored" + speller.suggestion());
  // A qualified name is several tokens.
  if (!speller.best().empty() && !name.contains(':'))
    report.fix("write " + quote(speller.best()), Change::replace(loc, speller.best()));
}

/// A specialisation constant stands for its default.
const Expr *withDefaults(const Expr *expr) {
  const auto *reference = dyn_cast<VarRefExpr>(expr);
  const VarDecl *var = reference ? reference->var : nullptr;
  return var && var->init && var->storage == Storage::Uniform && var->type->isConst ? var->init : expr;
}

std::string describeSubjects(StringRef subjects) {
  constexpr llvm::StringLiteral Letters = "FVPMTBSlis";
  constexpr llvm::StringLiteral Names[] = {"functions", "variables", "parameters", "fields", "typedefs",
                                           "cbuffers",  "structs",   "loops",      "'if'",   "'switch'"};
  std::string text;
  for (size_t i = 0; i < subjects.size(); ++i)
    text += (i == 0                     ? ""
             : i + 1 == subjects.size() ? " and "
                                        : ", ") +
            Names[Letters.find(subjects[i])].str();
  return text;
}

} // namespace

bool Attributes::evaluateAttributeArgument(char kind, StringRef name, AttrArg &arg) {
  const Expr *value = withDefaults(arg.expr);
  const Type *type = value->type;
  SmallVector<ScalarValue, 1> constant;
  bool isNumber = type->isNumeric() && type->components() == 1 && evaluate(value, constant);
  if (isNumber) {
    arg.integer = convertScalar(constant[0], type->scalar, ScalarKind::Int64).integer;
    arg.number = convertScalar(constant[0], type->scalar, ScalarKind::Double).real;
  }
  if (const auto *string = dyn_cast<StringExpr>(value))
    arg.string = string->text;
  arg.expr = literals.settleLiteral(arg.expr);
  if (kind == 'i' && isNumber && isFloat(type->scalar)) {
    report.warning(AttributeType, arg.expr->loc,
                   quote(name) + " takes an integer here, so this float counts as 0");
    arg.integer = 0;
  }
  if (kind == 'e' || (kind == 's' ? isa<StringExpr>(value) : isNumber))
    return true;
  report.error(arg.expr->loc, quote(name) + " takes " +
                                  (kind == 's'   ? "a string in quotes"
                                   : kind == 'f' ? "a constant number"
                                                 : "a constant integer") +
                                  " here");
  return false;
}

bool Attributes::readsAttribute(StringRef name) const {
  const AttrInfo *info = findAttribute(name);
  if (!info || !info->spelling.starts_with("vk::"))
    return info != nullptr;
  using enum AttrKind;
  const auto kind = AttrKind(info - AttributeTable);
  if (kind == VkOffset)
    return options.readsVulkanLayout;
  return options.target->vulkanFeatures ||
         (options.readsVulkanLayout &&
          llvm::is_contained({VkPushConstant, VkShaderRecordExt, VkShaderRecordNv}, kind));
}

std::optional<Attr> Attributes::makeAttribute(StringRef name, Loc loc, ArrayRef<const Expr *> args) {
  const AttrInfo *info = findAttribute(name);
  if (!info) {
    warnOfUnknownAttribute(report, name, loc);
    return std::nullopt;
  }
  if (!readsAttribute(name)) {
    report.warning(warnings::IgnoredAttributes, loc,
                   quote(name) + (options.target->vulkanFeatures
                                      ? " is ignored under Direct3D's layout; -layout=vk-dx honours it"
                                      : " means nothing to this target, and is ignored"));
    return std::nullopt;
  }
  auto [required, optional] = info->arguments.split('|');
  bool repeats = optional.consume_back("*");
  if (args.size() < required.size() || (!repeats && args.size() > required.size() + optional.size())) {
    report.error(loc, quote(name) + " takes " +
                          (optional.empty()                ? ""
                           : args.size() < required.size() ? "at least "
                                                           : "at most ") +
                          counted(required.size() + (args.size() < required.size() ? 0 : optional.size()),
                                  "argument") +
                          ", and is given " + Twine(args.size()));
    return std::nullopt;
  }
  SmallVector<AttrArg, 4> values;
  for (size_t i = 0; i < args.size(); ++i) {
    char kind =
        i < required.size() ? required[i] : optional[std::min(i - required.size(), optional.size() - 1)];
    if (!args[i] || !evaluateAttributeArgument(kind, name, values.emplace_back(AttrArg{.expr = args[i]})))
      return std::nullopt;
  }
  return Attr{AttrKind(info - AttributeTable), loc, context.copy<AttrArg>(values)};
}

ArrayRef<Attr> Attributes::attributesFor(ArrayRef<Attr> attrs, Subject subject) {
  SmallVector<Attr, 4> kept;
  for (const Attr &attr : attrs) {
    const AttrInfo &info = AttributeTable[unsigned(attr.kind)];
    if (info.subjects.contains(char(subject))) {
      kept.push_back(attr);
      continue;
    }
    std::string message = quote(info.spelling) + " does not belong here; it is an attribute of " +
                          describeSubjects(info.subjects);
    if (info.spelling.starts_with("vk::"))
      report.error(attr.loc, message);
    else
      report.warning(StatementAttribute, attr.loc, message);
  }
  if (const Attr *unroll = findAttr(kept, AttrKind::Unroll);
      unroll && (findAttr(kept, AttrKind::Loop) || findAttr(kept, AttrKind::FastOpt)))
    report.error(unroll->loc, "'unroll' contradicts 'loop' and 'fastopt'; keep one of them");
  return kept.size() == attrs.size() ? attrs : context.copy<Attr>(kept);
}

void Attributes::applyStatementAttributes(ArrayRef<Attr> attrs) {
  for (const Attr &attr : attrs) {
    if (attr.kind != AttrKind::VkExtCapability && attr.kind != AttrKind::VkExtExtension) {
      std::ignore = attributesFor(attr, Subject::Other);
      continue;
    }
    // What a statement needs of the module, its function needs.
    SmallVector<Attr, 8> merged(scopes.function()->attrs);
    merged.push_back(attr);
    scopes.function()->attrs = context.copy<Attr>(merged);
  }
}

} // namespace hlslc::sema
