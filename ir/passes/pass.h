// Passes as data, and the one way to run them. The shared pipeline and the targets' lowerings both use it.
#pragma once

#include "ir/core/module.h"
#include "ir/verify/contract.h"

#include <functional>

namespace hlslc::ir {

/// A pass's name, and how it changes the contract that the module keeps.
struct PassInfo {
  llvm::StringLiteral name;
  /// It only makes code better, so -Od skips it, and no later pass may rely on it.
  bool isOptional = false;
  Forms removes;
  Forms brings;
  OpSet removesOps;
  OpSet bringsOps;
  /// Holds of every instruction from this pass on.
  InstructionRule ensures = nullptr;

  void update(Contract &contract) const;
};

/// What the command line asks of the passes.
struct PassControl {
  /// -passes: if there are any, these alone run, in this order.
  std::vector<std::string> only;
  /// -verify-ir: the module is checked against its contract after each pass.
  bool verifies = false;
  /// Called after each pass: to time it, or to look at the module.
  std::function<void(llvm::StringRef pass)> observer;
};

/// Runs passes on a module, and keeps track of its contract. Nothing runs after an error.
class PassRunner {
public:
  PassRunner(Module &module, Diagnostics &diagnostics, const PassControl &control, Contract contract = {})
      : module(module), diagnostics(diagnostics), control(control), contract(std::move(contract)) {}

  void run(const PassInfo &pass, llvm::function_ref<void()> work);
  /// For a pass that is known to have nothing to do.
  void skip(const PassInfo &pass) { pass.update(contract); }
  /// Runs a pass out of its turn. It is an error unless the module keeps the contract that it `needs`.
  void runAlone(const PassInfo &pass, Contract needs, llvm::function_ref<void()> work);

private:
  Module &module;
  Diagnostics &diagnostics;
  const PassControl &control;
  Contract contract;
};

/// One of a target's steps. It needs the contract that the steps before it leave.
template <class State>
struct Lowering {
  PassInfo info;
  void (*run)(State &);
};

/// Runs a target's table of Lowerings on a legal module: all in order, or those that `control` names. Returns
/// false after an error.
template <class Table, class State>
bool runLowerings(const Table &table, State &state, Module &module, Diagnostics &diagnostics,
                  const PassControl &control) {
  PassRunner runner(module, diagnostics, control);
  if (control.only.empty())
    for (const Lowering<State> &step : table)
      if (!step.info.isOptional || module.options.optimizationLevel > 0)
        runner.run(step.info, [&] { step.run(state); });
  for (const std::string &name : control.only) {
    Contract needs;
    for (const Lowering<State> &step : table) {
      if (step.info.name == name)
        runner.runAlone(step.info, needs, [&] { step.run(state); });
      step.info.update(needs);
    }
  }
  return !diagnostics.hasErrors();
}

/// The names in a table of passes.
template <class Table>
std::vector<llvm::StringRef> namesOf(const Table &table) {
  std::vector<llvm::StringRef> names;
  for (const auto &pass : table)
    names.push_back(pass.info.name);
  return names;
}

} // namespace hlslc::ir
