// Walks a module: scopes, regions and terminators here, and the rest through checks.h.
#include "ir/verify/verify.h"

#include "ir/verify/checks.h"
#include "ir/verify/stage_rules.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

using namespace verify;

Fault checkValues(llvm::ArrayRef<Value *> given, llvm::ArrayRef<Value *> wanted) {
  return unless(
      llvm::equal(given, wanted, [](const Value *a, const Value *b) { return canHold(b->type, a->type); }),
      "its values do not have the number and types that their destination takes");
}

Fault checkCases(const Construct &construct) {
  std::vector<uint64_t> cases;
  for (const Region *region : construct.regions) {
    const bool isCase = construct.is(Op::Switch) && region != construct.regions.back();
    if (isCase == region->cases.empty())
      return "each arm of a switch but the last, and no other region, has case values";
    llvm::append_range(cases, region->cases);
  }
  llvm::sort(cases);
  return unless(std::adjacent_find(cases.begin(), cases.end()) == cases.end(), "a case value is repeated");
}

std::string describeInstruction(const Value &inst) {
  std::string text = opInfo(inst.op).name.str() + "(";
  for (auto [index, operand] : llvm::enumerate(inst.operands.take_front(12)))
    text += (index ? ", " : "") + (operand && operand->type ? describe(operand->type) : "null");
  return inst.type && !inst.type->isVoid() ? text + ") -> " + describe(inst.type) : text + ")";
}

class Verifier {
public:
  Verifier(Module &module, Diagnostics &diagnostics, const Contract &contract)
      : module(module), diagnostics(diagnostics), contract(contract), types(module, contract.allowed),
        inScope(module.valueCount()) {}

  bool run() {
    const std::string name = module.files.empty() ? "" : module.files[0].name;
    if (!passes(checkOptions(), {}, "module", name) ||
        !passes(checkDebugTables(module, types), {}, "debug information of", name) || !checkRootSignatures())
      return false;
    for (const Global *global : module.globals) {
      Fault fault = checkGlobal(*global, module, types);
      if (!fault)
        fault = checkContract(*global, module, contract);
      if (!passes(fault, global->loc, "global", global->name))
        return false;
      inScope[global->id] = true;
    }
    // Calls rely on their callees' signatures.
    for (const Function *each : module.functions)
      if (!passes(checkSignature(*each), each->loc, "function", each->name))
        return false;
    for (const Function *each : module.functions)
      if (!checkBody(*each))
        return false;
    for (const EntryPoint &entry : module.entryPoints) {
      Fault fault = checkEntryPoint(entry, module, types);
      if (!passes(fault ? fault : checkReach(entry), entry.loc, "entry point", entry.name))
        return false;
    }
    return llvm::all_of(module.subobjects,
                        [&](const Subobject &subobject) {
                          return passes(checkSubobject(subobject, module), subobject.loc, "subobject",
                                        subobject.name);
                        }) &&
           (allows(Form::Unfinished) || checkStageLimits());
  }

private:
  bool allows(Form form) const { return contract.allowed.contains(form); }

  bool passes(Fault fault, SourceLoc loc, const char *kind, const std::string &name) {
    if (fault)
      diagnostics.error(loc, fmt::format("invalid IR: {} '{}': {}", kind, name, fault));
    return !fault;
  }

  Fault checkOptions() const {
    const ModuleOptions &options = module.options;
    if (isRayStage(options.stage) || options.shaderModelMinor > 9 || options.optimizationLevel > 3)
      return "its stage, shader model or optimisation level is out of range";
    if ((options.isForLinking || options.passesHandles) && options.stage != Stage::Library)
      return "only a library is for linking, or passes handles";
    return unless(options.stage == Stage::Library || module.entryPoints.size() == 1 ||
                      allows(Form::Unfinished),
                  "only a library may have more or fewer entry points than one");
  }

  bool checkRootSignatures() {
    for (auto [index, signature] : llvm::enumerate(module.rootSignatures))
      if (const std::vector<RootSignatureFault> faults = validate(signature); !faults.empty())
        return passes(faults.front().message.c_str(), {}, "root signature", std::to_string(index));
    return true;
  }

  Fault checkSignature(const Function &each) {
    if (!interfaceUses.try_emplace(&each).second)
      return "it is listed twice";
    for (const Value *param : each.body.params) {
      if (Fault fault = types.checkType(param->type))
        return fault;
      if (param->type->isVoid() || (param->type->isRef() && param->type->space != Space::Function))
        return "a parameter is a value, or a ref in the Function space";
    }
    if (Fault fault = checkScope(each.loc.scope, each, module.debug))
      return fault;
    if (each.isExternal != !each.body.first)
      return "an external function, and no other, has an empty body";
    return each.returnType && each.returnType->isVoid() ? nullptr : types.checkDataType(each.returnType);
  }

  bool checkBody(const Function &each) {
    function = &each;
    current = nullptr;
    const Fault fault = each.isExternal ? nullptr : checkRegion(each.body, nullptr);
    if (!fault || !current)
      return passes(fault, each.loc, "function", each.name);
    const std::string message = describeInstruction(*current) + ": " + fault;
    return passes(message.c_str(), current->loc.isKnown() ? current->loc : each.loc, "function", each.name);
  }

  /// Brings parameters or results into scope.
  Fault define(llvm::ArrayRef<Value *> values, const Region *region, const Construct *construct) {
    for (auto [index, value] : llvm::enumerate(values)) {
      if (value->imm != index || (region ? !value->is(Op::Param) || value->parent != region
                                         : !value->is(Op::Result) || value->target != construct))
        return "a parameter or result does not know its owner and its position";
      if (Fault fault = region == &function->body ? nullptr : types.checkDataType(value->type))
        return fault;
      enterScope(value);
    }
    return nullptr;
  }

  void enterScope(const Value *value) {
    inScope[value->id] = true;
    scope.push_back(value->id);
  }

  Fault checkRegion(const Region &region, const Construct *owner) {
    if (region.owner != owner || !region.isTerminated())
      return "a region does not know its owner, or does not end with a terminator";
    if (!module.debug.atEnd(region).empty())
      return "debug records have been left behind a terminator";
    const size_t outer = scope.size();
    if (Fault fault = define(region.params, &region, nullptr))
      return fault;
    const Value *previous = nullptr;
    for (const Value *inst : region) {
      current = inst;
      if (inst->parent != &region || inst->previous != std::exchange(previous, inst) ||
          !inst->next != (inst == region.last))
        return "its links to its region and its neighbours are wrong";
      if (Fault fault = checkInstruction(*inst))
        return fault;
    }
    for (; scope.size() > outer; scope.pop_back())
      inScope[scope.back()] = false;
    return nullptr;
  }

  Fault checkOperand(const Value *operand) {
    if (!operand || operand->id >= inScope.size() || operand->replacement)
      return "an operand is missing, belongs to another module, or has been replaced";
    if (operand->isConstant() || operand->is(Op::Undef))
      return types.checkConstant(operand);
    if (const Global *global = operand->asGlobal(); global && !global->spirvStorageClass &&
                                                    global->space() >= Space::Input &&
                                                    global->space() <= Space::Payload)
      interfaceUses[function].insert(global);
    return unless(operand->isNone() || inScope[operand->id], "an operand is not in scope");
  }

  Fault checkInstruction(const Value &inst) {
    if (!inst.isInstruction())
      return "this op has no place in a region";
    if (!module.mayHave({inst.op}))
      return "its op was set without Module::changeOp";
    if (Fault fault = types.checkType(inst.type))
      return fault;
    if (Fault fault = checkScope(inst.loc.scope, *function, module.debug))
      return fault;
    if (Fault fault = checkRecords(module.debug.before(inst), function, module.debug))
      return fault;
    for (const Value *operand : inst.operands)
      if (Fault fault = checkOperand(operand))
        return fault;
    if (inst.is(Op::Call) && !interfaceUses.contains(inst.callee))
      return "the callee is not in the module";
    if (Fault fault = inst.is(Op::Spirv) ? types.checkAnnotations(inst.spirv->decorations) : nullptr)
      return fault;
    if (Fault fault = checkOperation(inst, module, contract.allowed))
      return fault;
    if (Fault fault = checkContract(inst, module, contract))
      return fault;
    if (const Construct *construct = inst.asConstruct())
      return checkConstruct(*construct);
    if (inst.isTerminator())
      return inst.next ? "a terminator ends its region" : checkTerminator(inst);
    enterScope(&inst);
    return nullptr;
  }

  Fault checkConstruct(const Construct &construct) {
    const bool isLoop = construct.is(Op::Loop);
    const size_t count = construct.regions.size();
    if (construct.is(Op::Switch) ? count == 0 : count != (construct.is(Op::Block) ? 1u : 2u))
      return "wrong number of regions";
    if (Fault fault = checkCases(construct))
      return fault;
    if (Fault fault = isLoop ? checkValues(construct.operands, construct.body().params) : nullptr)
      return fault;
    latchDepths[&construct] = latchDepth;
    for (const Region *region : construct.regions) {
      if (!isLoop && !region->params.empty())
        return "only a loop's regions have parameters";
      const bool isLatch = isLoop && region == &construct.latch();
      latchDepth += isLatch;
      if (Fault fault = checkRegion(*region, &construct))
        return fault;
      latchDepth -= isLatch;
      current = &construct;
    }
    latchDepths.erase(&construct);
    return define(construct.results, nullptr, &construct);
  }

  Fault checkTerminator(const Value &inst) {
    const Construct *owner = inst.parent->owner;
    const bool endsLatch = owner && owner->is(Op::Loop) && inst.parent == &owner->latch();
    constexpr Fault LeavesLatch = "a latch is left only through its own terminator";
    if (endsLatch && !inst.is(Op::Next) && !inst.is(Op::NextIf))
      return LeavesLatch;
    if (inst.is(Op::Return)) {
      if (latchDepth != 0)
        return LeavesLatch;
      return unless(function->returnType->isVoid()
                        ? inst.operands.empty()
                        : inst.operands.size() == 1 && canHold(function->returnType, inst.operand(0)->type),
                    "it does not give the function's result");
    }
    if (inst.is(Op::IgnoreHit) || inst.is(Op::AcceptHitAndEndSearch))
      return unless(latchDepth == 0 || allows(Form::EndingLatches), LeavesLatch);

    const Construct *target = inst.target;
    const auto enclosing = latchDepths.find(target);
    if (enclosing == latchDepths.end())
      return "its target does not enclose it";
    if (inst.is(Op::Next) || inst.is(Op::NextIf)) {
      if (!endsLatch || target != owner)
        return "it ends only its own loop's latch";
      llvm::SmallVector<Value *> wanted(target->body().params);
      if (inst.is(Op::NextIf))
        llvm::append_range(wanted, target->results);
      return checkValues(inst.operands.drop_front(inst.is(Op::NextIf)), wanted);
    }
    if (enclosing->second != latchDepth)
      return LeavesLatch;
    if (inst.is(Op::Exit))
      return checkValues(inst.operands, target->results);
    return target->is(Op::Loop) ? checkValues(inst.operands, target->latch().params)
                                : "its target is no loop";
  }

  Fault checkReach(const EntryPoint &entry) {
    const llvm::DenseSet<const Value *> own(entry.interface.begin(), entry.interface.end());
    if (llvm::any_of(own, [&](const Value *global) { return !inScope[global->id]; }))
      return "one of its interface globals is not in the module";
    for (const Function *each : {entry.function, entry.patchConstantFunction}) {
      if (each && !interfaceUses.contains(each))
        return "its function is not in the module";
      // A target lists only what it declares.
      if (each && !allows(Form::TargetInterface) &&
          !llvm::all_of(interfaceUses[each], [&](const Value *global) { return own.contains(global); }))
        return "its function uses an input, output or payload that is not in its interface";
    }
    return nullptr;
  }

  bool checkStageLimits() {
    const unsigned errors = diagnostics.errorCount();
    checkStages(module, diagnostics);
    return diagnostics.errorCount() == errors;
  }

  Module &module;
  Diagnostics &diagnostics;
  const Contract &contract;
  TypeChecker types;
  /// By Value::id.
  std::vector<bool> inScope;
  std::vector<uint32_t> scope;
  /// For each function of the module, the inputs, outputs and payloads that it mentions.
  llvm::DenseMap<const Function *, llvm::DenseSet<const Value *>> interfaceUses;

  const Function *function = nullptr;
  const Value *current = nullptr;
  /// How many latches hold the current instruction, and how many hold each construct around it.
  unsigned latchDepth = 0;
  llvm::DenseMap<const Construct *, unsigned> latchDepths;
};

} // namespace

bool verifyModule(Module &module, Diagnostics &diagnostics, const Contract &contract) {
  return Verifier(module, diagnostics, contract).run();
}

bool verifyModule(Module &module, Diagnostics &diagnostics) {
  return verifyModule(module, diagnostics, {module.isOptimized ? Forms() : FrontEndForms});
}

} // namespace hlslc::ir
