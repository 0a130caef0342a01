#include "ir/passes/analysis/flow_index.h"

#include "ir/passes/analysis/regions.h"

namespace hlslc::ir {

FlowIndex::FlowIndex(Function &function, Visitor visit) {
  entries.expect(function.sizeHint);
  forEachInstruction(function.body, [&](Value *instruction) {
    forwardOperands(instruction);
    if (Value *written = writtenBy(instruction)) {
      uint32_t &last = entries[written].lastLink;
      links.push_back({instruction, last});
      last = links.size();
    }
    if (visit)
      visit(instruction);
  });
}

void FlowIndex::forEachWriter(const Value *constructOrVar, Visitor visit) {
  for (uint32_t link = entries.lookup(constructOrVar).lastLink; link != 0; link = links[link - 1].previous)
    visit(links[link - 1].writer);
}

void FlowIndex::forEachIncoming(const Value *merged, Visitor visit) {
  if (merged->op == Op::Result) {
    forEachWriter(merged->target, [&](Value *terminator) {
      if (terminator->op == Op::Exit || terminator->op == Op::NextIf)
        visit(exitValues(terminator)[merged->imm]);
    });
    return;
  }
  Construct *loop = merged->op == Op::Param ? merged->parent->owner : nullptr;
  if (!loop)
    return;
  if (merged->parent == &loop->body()) {
    visit(loop->operand(merged->imm));
    visit(nextValues(loop->latch().last)[merged->imm]);
    return;
  }
  forEachWriter(loop, [&](Value *terminator) {
    if (terminator->op == Op::Continue)
      visit(terminator->operand(merged->imm));
  });
}

} // namespace hlslc::ir
