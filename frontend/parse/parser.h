// A recursive-descent parser that hands each construct to Sema as soon as it has read it.
#pragma once

#include "frontend/lex/source.h"
#include "frontend/parse/observer.h"
#include "frontend/sema/flow.h"
#include "frontend/sema/sema.h"
#include "frontend/sema/templates/patterns.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {

using namespace sema;
using lex::Tok;

/// What comes before the declarators of a declaration.
struct Specifiers : Declaration {
  bool isTypedef = false;
  /// It has `struct` or `enum`, so it may have no declarator.
  bool hasTag = false;
  bool definesTag = false;

  std::optional<SubobjectKind> subobject;
};

/// Keywords that qualify a type, gathered until the type is known.
struct Qualifiers {
  Orientation orientation = Orientation::Default;
  Norm norm = Norm::None;
  bool isCoherent = false, isReorderCoherent = false;
  bool isSigned = false, isUnsigned = false;
};

/// 1 for an opening bracket of any kind, and -1 for a closing one.
inline int bracketChange(const Token &token) {
  return token.isAny(Tok::LParen, Tok::LSquare, Tok::LBrace) -
         token.isAny(Tok::RParen, Tok::RSquare, Tok::RBrace);
}

class Omission;

class Parser final : public Replayer {
public:
  Parser(lex::Source &source, Context &context, Observer *observer, Omission *omission);
  void parseTranslationUnit();

private:
  /// A syntax error moves the cursor to an end of file of the parser's own. Every rule then ends quickly and
  /// silently, up to the enclosing list of statements or declarations, which recovers.
  struct Cursor {
    const Token *token = nullptr;
    /// Where the syntax error was; null if there is none.
    const Token *failedAt = nullptr;
    /// The first half of the `>>` at `token` has closed a list of template arguments.
    bool isHalfway = false;
    /// The token of the last syntax error that reading went on from. It gets no second one.
    const Token *reportedAt = nullptr;
  };
  /// What changes when the parser turns to other tokens.
  struct Reading {
    /// In template arguments, and outside of any brackets within them.
    bool greaterCloses = false;
    /// In the signature of a template, whose parameters are bound to stand-ins.
    bool isPattern = false;
    /// A dry run has met a name that may be a type or a template. What follows need not parse.
    bool isGuessing = false;
    /// Of the expression that was read last.
    Written written;
    /// The assignments, `++` and `--` that have been read.
    unsigned changes = 0;
    /// The count of errors when the last statement or declaration began.
    unsigned errorsBeforeStatement = 0;
    /// The last `if` that has an `else`: where that is, and the token after its end.
    Loc lastElse;
    const Token *afterLastElse = nullptr;
    /// What the last declaration was, if it is of a kind that may be left out of a later compile.
    Identifier *definedFunction = nullptr;
    bool hasDeclaredData = false;
    /// Where the methods of the outermost struct being defined wait for it to end.
    llvm::SmallVectorImpl<Function *> *deferredBodies = nullptr;
  };
  /// Counts one level of nesting for as long as it lives.
  class Nested {
  public:
    explicit Nested(Parser &parser) : level(parser.context.meter) {
      if (level.isTooDeep() || parser.context.meter.isSpent())
        parser.stopAtLimit();
    }

  private:
    Meter::Level level;
  };
  /// Parses other tokens for as long as it lives.
  class Excursion {
  public:
    Excursion(Parser &parser, const Token *tokens);
    ~Excursion();

  private:
    Parser &parser;
    const Token *start;
    Cursor cursor;
    Reading mode;
    Nested nested;
  };
  /// While it lives, the code is skipped if `condition` is a constant other than `runsIf`.
  class Guarded {
  public:
    Guarded(Parser &parser, std::optional<bool> condition, bool runsIf)
        : isSkipped(parser.sema.mode.isSkipped, parser.sema.mode.isSkipped || condition == !runsIf) {}

  private:
    llvm::SaveAndRestore<bool> isSkipped;
  };
  /// All that checking can leave behind for later code. Each count only grows.
  struct Traces {
    size_t functions = 0, globals = 0, others = 0;
    const CallEdge *initializerCalls = nullptr;
    /// These can be made again without the code that made them, and so can the functions that they add.
    size_t requests = 0;
  };
  enum class Enclosure : uint8_t { File, Struct, Block };
  /// What a name is read as. A declared name is not resolved as a type.
  enum class NameUse : uint8_t { Reference, Declarator, Tag };
  using StatementList = llvm::SmallVectorImpl<const Stmt *>;
  /// What the declarations of one enclosure add to.
  struct Output {
    Enclosure enclosure;
    StatementList *statements = nullptr;
    llvm::SmallVectorImpl<FieldDecl *> *fields = nullptr;
  };

  /// A switch, while its body is read.
  struct SwitchBody {
    const Expr *selector;
    /// Of the enclosing block.
    StatementList &before;
    SmallVector<SwitchSection, 8> sections;
    /// Every label so far. The second half keeps them apart from the two values that the set reserves.
    llvm::SmallDenseSet<std::pair<int64_t, unsigned>, 8> values;
    bool hasDefault = false;
    unsigned labelCount = 0;
    std::optional<int64_t> knownSelector;
    /// As `Mode::isSkipped` was before the switch, and whether a label has been a constant selector's value.
    bool isSkipped = false, hasMatched = false;
    // The section that is being read.
    SmallVector<int64_t, 4> labels;
    bool isDefault = false;
    SmallVector<const Stmt *, 8> statements;
  };

  const Token &token() const { return *cursor.token; }
  /// The token after one that is not the end of file.
  const Token &next() const { return cursor.token[!at(Tok::Eof)]; }
  bool at(Tok kind) const { return cursor.token->kind == kind; }
  const Token &take() { return at(Tok::Eof) ? token() : *cursor.token++; }
  bool accept(Tok kind) { return at(kind) && (++cursor.token, true); }
  bool failed() const { return cursor.failedAt != nullptr; }

  // recovery.cpp
  std::nullptr_t fail(const Twine &message);
  std::nullptr_t failAt(Loc loc, const Twine &message);
  void abandon();
  void reportOnce(Loc loc, const Twine &message);
  /// Reports, without failing, that a token of this kind belongs after the last one.
  void reportMissing(Tok kind, const Twine &message);
  bool expect(Tok kind);
  bool expectSemicolon(StringRef what);
  /// Where a declared name should be: whether a new line begins that can only be something else.
  bool atNextDeclaration() const;
  /// Notes the names that tokens which are skipped may have declared.
  void loseNames(const Token *begin, const Token *end);
  /// For a name that is not found: whether an earlier error explains that.
  bool excuseIfLost(const Identifier *ident);
  bool mayRecover() const { return !sema.report.stopped() && !mode.isGuessing; }
  const Token *endOfBroken(const Token *start) const;
  /// After a syntax error in the statement or declaration that began at `start`, moves past its end.
  void recover(const Token *start);
  /// If there was a syntax error in the parentheses after `keyword`, moves on to the body.
  void recoverInHeader(const Token *keyword);
  /// Declares the function all the same, and reads its body if it has one.
  void recoverInFunctionHeader(FunctionHeader &header, const Token *parameters);

  // misspelt_keywords.cpp
  /// At the start of a statement, or else of a declaration or a type. Returns whether it failed.
  bool failOnMisspeltKeyword(bool isStatement);
  /// At a template's parameter. Returns whether it did, and the word then stands for `typename`.
  bool reportMisspeltTypename();

  // observer.cpp
  void observe(const Name &name) {
    if (observer && name.ident)
      observer->readName(sema, name);
  }
  void observeWord(Observer::Word role, const Token &word, StringRef prefix = "") {
    if (observer)
      observer->readWord(role, word, prefix);
  }
  void observeDeclared(const Identifier *ident, Loc loc, const Decl *decl, bool isDefinition = true) {
    if (observer && ident && decl)
      observer->declared(*ident, loc, *decl, isDefinition);
  }
  /// For a declaration that Sema has just bound in this scope, and has not handed back.
  void observeBound(Identifier *ident, Loc loc, const Token *templateTokens = nullptr);
  void readUncalledMethods();

  // parser.cpp
  /// Reports that the meter has run out, or else that the input is too deep.
  void stopAtLimit();
  /// An identifier, or a keyword that may be one.
  static bool isName(const Token &token);
  Identifier *expectName();
  /// From an opening bracket to just after its partner.
  void skipBalanced();
  const Token &afterAttributes() const;
  const Type *replayType(const Token *tokens) override;
  TemplateArg replayTemplateArgument(const Token *tokens) override;
  ArrayRef<TemplateArg> replayTemplateArguments(const Token *tokens) override;
  bool replayFunctionHeader(const Token *tokens, FunctionHeader &header) override;
  void replayFunctionBody(Function &function) override;
  void replayStructBody(Record &record, const Token *tokens) override;
  bool replayVariable(const Token *tokens, Declaration &declaration, Initializer &initializer) override;
  void replayDeclaration(const Token *tokens) override;
  void parsePrelude(StringRef text) override;

  // names.cpp
  bool atName() const { return isName(token()) || at(Tok::ColonColon); }
  Name parseName(NameUse use = NameUse::Reference);
  /// Reads a name without moving on; `parseName` then does not read it again.
  const Name &peekName();
  void parseNamePart(Name &name, NameUse use, bool isTemplate);
  bool parseQualifier(Name &name);
  Identifier *parseOperatorName();
  /// Sets the arguments of `name` from the `<` on.
  void parseTemplateArguments(Name &name);
  bool atTemplateName();
  TemplateArg parseTemplateArgument();
  /// A value that may be a template parameter, or depend on one.
  TemplateArg parsePatternValue(const Expr *(Parser::*parseValue)());
  const Expr *parseTemplateValue();
  void closeAngle();

  // types.cpp
  /// Whether a type begins here that is not the start of a constructor call.
  bool atTypeSpecifier();
  bool parseModifier(Specifiers &specifiers, Qualifiers &qualifiers);
  void parseSpecifiers(Specifiers &specifiers);
  void parseBaseType(Specifiers &specifiers, const Qualifiers &qualifiers);
  const Type *parseSimpleType();
  const Type *parseTypeName();
  const Type *parseArraySuffix(const Type *element);
  /// A type with no name, as in a cast.
  const Type *parseType();

  // records.cpp
  const Type *parseStruct(Specifiers &specifiers);
  void parseStructBody(Record &record);
  const Type *parseEnum(Specifiers &specifiers);
  bool atBitWidth();
  void addAnonymousStruct(const Specifiers &specifiers, Output &output);
  void parseField(Declaration &declaration, Output &output);

  // offers.cpp
  Traces traces() const;
  /// The functions that have been declared since, but for instances of function templates.
  SmallVector<const Function *, 8> functionsSince(const Traces &before) const;
  /// Does for the code that is left out before `reached` what later code could notice.
  void passOmitted(const Token *reached);
  void checkMethodBody(Function &method);
  /// The declaration being read makes it a name outside itself.
  void noteName(Identifier *name) {
    if (omission && name)
      declaredNames.push_back(name);
  }
  /// After a declaration that began at `start`, when there were `nameCount` names.
  void offerDeclaration(const Token *start, const Traces &before, size_t nameCount);

  // declarations.cpp
  void parseDeclarations(Output &output);
  void parseDeclaration(Output &output);
  void parseSimpleDeclaration(Output &output, ArrayRef<Attr> attrs);
  /// Reads the declared name into `declaration`, and returns it whole.
  Name parseDeclaratorName(Declaration &declaration);
  void parseVariable(const Specifiers &specifiers, Declaration &declaration, Output &output);
  void parseInitializer(Initializer &initializer);
  void parseInitializerValue(Initializer &initializer);
  void parseInitializerList(Initializer &initializer);
  bool atParameters(Enclosure enclosure);
  void parseFunctionHeader(FunctionHeader &header);
  VarDecl *parseParameter();
  /// Its body, or the `;` of a declaration.
  void parseFunctionEnd(Function *function);
  void parseNamespace();
  void parseBuffer(ArrayRef<Attr> attrs);
  void parseUsing();
  void parseStaticAssert();

  // annotations.cpp
  ArrayRef<Attr> parseAttributes();
  void parseAttribute(llvm::SmallVectorImpl<Attr> &attrs);
  const Expr *parseParameterName();
  const Annotations *parseAnnotations();
  void parseRegister(llvm::SmallVectorImpl<Register> &registers, bool &hasOwnProfile);
  bool parseNumbered(StringRef prefix, uint32_t &number);
  void parsePackOffset(Annotations &annotations);
  void parsePayloadAccess(Annotations &annotations);
  void skipEffectAnnotation();
  void skipEffectState();
  void skipTechnique();

  // templates.cpp
  /// `start` is before the attributes that precede `template`.
  void parseTemplate(Output &output, const Token *start);
  ArrayRef<TemplateParam> parseTemplateParameters(unsigned firstIndex);
  void parseStructTemplate(TemplateSource written, const Scopes::Position &outer);
  void parseAliasTemplate(TemplateSource written, const Scopes::Position &outer);
  void parseFunctionOrVariableTemplate(TemplateSource written, const Scopes::Position &outer,
                                       const Token *inner);
  void parseExplicitInstantiation();
  /// The name of a template that is declared already.
  Name parseTemplateDeclaratorName(FunctionHeader &header);
  void parseExplicitSpecialization(Output &output);
  void skipDeclaration();
  void skipTemplateParameters();

  // statements.cpp
  const BlockStmt *parseBlock();
  void parseFunctionBody(Function &function);
  void parseStatement(StatementList &out);
  void parseStatementAndRecover(StatementList &out);
  const Stmt *parseSubstatement();
  /// Warns if a `;` is all that follows the `)` of `keyword`.
  void checkForEmptyBody(const Token &keyword);
  bool atDeclaration();
  void parseSimpleStatement(StatementList &out, ArrayRef<Attr> attrs);
  /// Declarations in it go to `out`.
  const Expr *parseCondition(StatementList &out);
  /// The condition of an `if` or a loop, as a bool.
  const Expr *parseTest(StatementList &out, StringRef statement);
  void parseIf(StatementList &out, ArrayRef<Attr> attrs);
  LoopStmt *beginLoop(ArrayRef<Attr> attrs);
  void parseLoopBody(LoopStmt &loop, StatementList &conditionVariables);
  void parseFor(StatementList &out, ArrayRef<Attr> attrs);
  void parseWhile(StatementList &out, ArrayRef<Attr> attrs);
  void parseDo(StatementList &out, ArrayRef<Attr> attrs);
  void parseSwitch(StatementList &out, ArrayRef<Attr> attrs);
  void parseSwitchItem(SwitchBody &body);
  void parseLabel(SwitchBody &body);
  void finishSection(SwitchBody &body);
  void parseReturn(StatementList &out);

  // expressions.cpp
  /// Notes how `expr` was written, and returns it.
  const Expr *wrote(Written::Form form, const Token &op, const Expr *expr) {
    mode.written = {.form = form, .op = op.kind, .loc = op.loc};
    return expr;
  }
  /// One that is no part of another.
  const Expr *parseFullExpression(const Expr *(Parser::*parse)() = &Parser::parseExpression);
  const Expr *parseExpression();
  const Expr *parseAssignment();
  const Expr *parseBinary(unsigned lowest);
  const Expr *parseUnary();
  const Expr *parseParenthesized();
  const Expr *parseSizeOf();
  const Expr *parsePrimary();
  const Expr *parseNamedPrimary();
  const Expr *parsePostfix(const Expr *base);
  const Expr *parseMember(const Expr *base);
  /// What follows the name.
  const Expr *parseMemberUse(const Expr *base, const Token &dot, const Name &name);
  /// At `<` after a member of something in error: whether a type follows.
  bool atTypeArgument();
  const Expr *parseSubscript();
  void parseArguments(llvm::SmallVectorImpl<const Expr *> &args);

  lex::Source &source;
  Context &context;
  Sema sema;
  const Token endOfFile;
  Cursor cursor;
  Reading mode;
  Observer *const observer;
  Omission *omission;
  std::vector<Identifier *> declaredNames;
  /// Kept only for an observer.
  std::vector<Function *> methodsOfInstances;
  llvm::DenseSet<const Identifier *> lostNames;

  /// What `peekName` read, from where, and to where.
  struct {
    const Token *start = nullptr;
    Cursor end;
    Name name;
  } peeked;
};

} // namespace hlslc::parse
