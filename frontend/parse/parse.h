// The entry to the front end.
#pragma once

#include "frontend/ast/context.h"
#include "frontend/lex/source.h"

namespace hlslc::parse {

class Observer;
class Omission;

/// Preprocesses, parses and checks all of `source` into `context.unit`. The tree is fit to lower only if
/// `source.diagnostics()` then has no errors. It points into `source` and `omission`, which must outlive it.
void parseTranslationUnit(lex::Source &source, ast::Context &context, Observer *observer = nullptr,
                          Omission *omission = nullptr);

} // namespace hlslc::parse
