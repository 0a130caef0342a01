// Where each modifier and annotation may be written.
#include "frontend/sema/declarations/attributes.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/warnings.h"

#include <bit>

namespace hlslc::sema {
namespace {

using enum Modifier;

struct ModifierRule {
  llvm::StringLiteral spelling;
  /// The `Subject`s that it may be written on; `L` is a local variable, and `V` any other.
  llvm::StringLiteral subjects;
};

/// By `Modifier`.
constexpr ModifierRule ModifierRules[] = {
    {"static", "FVL"},
    {"extern", "V"},
    {"uniform", "VP"},
    {"groupshared", "VP"},
    {"shared", "V"},
    {"volatile", "VLP"},
    {"precise", "FVLPMT"},
    {"inline", "F"},
    {"export", "F"},
    {"in", "P"},
    {"out", "P"},
    {"linear", "FVLPM"},
    {"centroid", "FVLPM"},
    {"nointerpolation", "FVLPM"},
    {"noperspective", "FVLPM"},
    {"sample", "FVLPM"},
    {"center", "FPM"},
    {"point", "P"},
    {"line", "P"},
    {"triangle", "P"},
    {"lineadj", "P"},
    {"triangleadj", "P"},
    {"indices", "P"},
    {"vertices", "P"},
    {"primitives", "P"},
    {"payload", "P"},
};

static_assert(std::size(ModifierRules) == unsigned(Payload) + 1);

constexpr std::pair<Modifier, Modifier> ExclusiveModifiers[] = {
    {Static, Extern},          {Static, Uniform},           {Static, Export},
    {GroupShared, Extern},     {NoInterpolation, Center},   {Uniform, Out},
    {NoInterpolation, Linear}, {NoInterpolation, Centroid}, {NoInterpolation, NoPerspective},
    {NoInterpolation, Sample},
};

} // namespace

void Attributes::checkModifiers(const Declaration &declaration, Subject subject, StringRef what) {
  if (const Type *type = declaration.type; type && type->promotedFrom && !mode.instantiation)
    report.warning(warnings::Conversion, declaration.loc,
                   quote(spelling(*type->promotedFrom)) + " is compiled as " + quote(spelling(type->scalar)) +
                       " here; write that type to say so");
  const Annotations &annotations = *declaration.annotations;
  if (&annotations != &NoAnnotations) {
    if (annotations.packOffset && (subject != Subject::Variable || !scopes.buffer()))
      report.error(annotations.packOffset->loc,
                   "'packoffset' places a member of a cbuffer or tbuffer, and this is not one");
    if (annotations.hasPayloadAccess && subject != Subject::Field)
      report.error(
          declaration.loc,
          "'read(...)' and 'write(...)' are for the fields of a ray payload; remove them from this " + what);
    if (!annotations.registers.empty() && (subject == Subject::Local || subject == Subject::Typedef))
      report.error(annotations.registers.front().loc,
                   "a " + what + " is not bound to anything; remove its 'register'");
    if (!annotations.semantic.empty() && (subject == Subject::Local || subject == Subject::Typedef))
      report.error(annotations.semanticLoc, "a " + what + " is no input or output; remove its semantic");
  }
  Modifiers modifiers = declaration.modifiers;
  for (uint32_t rest = modifiers.bits; rest != 0; rest &= rest - 1) {
    const ModifierRule &rule = ModifierRules[std::countr_zero(rest)];
    if (!rule.subjects.contains(char(subject)))
      report.error(declaration.loc, "a " + what + " cannot be " + quote(rule.spelling) + "; remove the word");
  }
  if (std::popcount(modifiers.bits) < 2)
    return;
  for (auto [first, second] : ExclusiveModifiers)
    if (modifiers.has(first) && modifiers.has(second))
      report.error(declaration.loc, quote(ModifierRules[unsigned(first)].spelling) + " contradicts " +
                                        quote(ModifierRules[unsigned(second)].spelling) +
                                        "; keep one of them");
}

} // namespace hlslc::sema
