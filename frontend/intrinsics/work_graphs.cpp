// The methods of a node's input, outputs and records.

#include "frontend/intrinsics/work_graphs.h"

#include "frontend/intrinsics/table.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseMap.h>

namespace hlslc::intrinsics {

namespace {

using ir::NodeKind;
using ir::Op;
using ir::Value;
using enum NodeKind;

template <NodeKind... Kinds>
bool isNode(const ObjectInfo &object) {
  return object.kind == ObjectKind::Node && ((object.nodeKind == Kinds) || ...);
}

constexpr auto HoldsOneRecord = isNode<DispatchInput, RWDispatchInput, ThreadInput, RWThreadInput>;
constexpr auto HoldsManyRecords = isNode<GroupInput, RWGroupInput, ThreadRecords, GroupRecords>;

Value *emitRecordRef(const Site &site) {
  const ir::Type *records = site.object->type;
  return site.builder.emit(
      Op::NodeRecordRef,
      site.module.refType(records->element, recordSpace(records->nodeKind()), records->layout),
      {site.object, site.args.empty() ? site.module.uint32(0) : site[0]});
}

/// The object then holds nothing, so that a second call does no harm.
Value *emitComplete(const Site &site) {
  site.builder.op(Op::NodeComplete, {site.object});
  return site.builder.emit(Op::NodeNoRecords, site.object->type, {});
}

bool constIfReadOnly(const Candidate &candidate) {
  candidate.call.result = candidate.context.withConst(
      candidate.call.result,
      candidate.object->isConst || isReadOnly(recordSpace(candidate.object->object->nodeKind)));
  return true;
}

/// The call gives this kind of object, with the same record.
template <NodeKind Kind>
bool gives(const Candidate &candidate) {
  const ObjectInfo &result = objectNamed(nameOf(Kind));
  candidate.call.result = candidate.context.objectType(&result, result.name, candidate.object->args);
  return true;
}

bool checkTracksSharing(const Candidate &candidate) {
  const ast::Type *record = candidate.object->args[0].type;
  return record->structDecl->attr(ast::AttrKind::NodeTrackRWInputSharing) ||
         candidate.refuse(fmt::format("the record must count the groups that finish; declare it as 'struct "
                                      "[NodeTrackRWInputSharing] {}'",
                                      toString(record)));
}

constexpr Lowering RecordRef{emitRecordRef, Op::NodeRecordRef};

constexpr Intrinsic Rows[] = {
    {"Get", "ref element()", RecordRef, HoldsOneRecord, constIfReadOnly},
    {"Get", "ref element( | uint)", RecordRef, HoldsManyRecords, constIfReadOnly},
    {"[]", "ref element(uint)", RecordRef, HoldsManyRecords, constIfReadOnly},
    {"[]", "void(uint)", Op::NodeElement, isNode<OutputArray>, gives<Output>},
    {"[]", "void(uint)", Op::NodeElement, isNode<EmptyOutputArray>, gives<EmptyOutput>},
    {"Count", "uint()", Op::NodeInputCount, isNode<GroupInput, RWGroupInput, EmptyInput>},
    {"FinishedCrossGroupSharing", "bool()", Op::NodeFinishSharing, isNode<RWDispatchInput>,
     checkTracksSharing},
    {"IsValid", "bool()", Op::NodeIsValid, isNode<Output, EmptyOutput>},
    {"GetThreadNodeOutputRecords", "void(uint)", Op::NodeAllocate, isNode<Output>, gives<ThreadRecords>},
    {"GetGroupNodeOutputRecords", "void(uint)", Op::NodeAllocate, isNode<Output>, gives<GroupRecords>},
    {"OutputComplete", "void()", {emitComplete, Op::NodeComplete}, isNode<ThreadRecords, GroupRecords>},
    {"GroupIncrementOutputCount", "void(uint)", {Op::NodeIncrement, 0}, isNode<EmptyOutput>},
    {"ThreadIncrementOutputCount", "void(uint)", {Op::NodeIncrement, 1}, isNode<EmptyOutput>},
    {"GetRemainingRecursionLevels", "uint()", Op::NodeRecursionLeft},
};

bool isGridType(const ast::Type *type) {
  const ast::Type *part = type->isArray() ? type->element : type;
  return (part->isScalar() || (part == type && part->isVector())) && ast::leafCount(type) <= 3 &&
         (part->scalar == ast::ScalarKind::UInt || part->scalar == ast::ScalarKind::UInt16);
}

class GridCounter {
public:
  const ast::FieldDecl *mistyped = nullptr;

  /// 2 stands for any more.
  unsigned count(const ast::StructDecl &decl) {
    if (auto known = counts.find(&decl); known != counts.end())
      return known->second;
    unsigned total = decl.base ? count(*decl.base) : 0;
    for (const ast::FieldDecl *field : decl.fields) {
      bool isGrid = ir::isDispatchGrid(field->annotations->semantic);
      if (isGrid && (field->bitWidth || !isGridType(field->type)))
        mistyped = field;
      total += isGrid ? 1 : field->type->isStruct() ? count(*field->type->structDecl) : 0;
    }
    return counts[&decl] = std::min(total, 2U);
  }

private:
  llvm::DenseMap<const ast::StructDecl *, unsigned> counts;
};

} // namespace

std::optional<NodeKind> nodeKindOf(const ast::Type *type) {
  return isObject(type, ObjectKind::Node) ? std::optional(type->object->nodeKind) : std::nullopt;
}

std::optional<Failure> checkDispatchGrid(const ast::StructDecl &record) {
  GridCounter counter;
  if (counter.count(record) > 1)
    return Failure{fmt::format("'{}' has more than one SV_DispatchGrid", toString(record.type)), 0};
  if (!counter.mistyped)
    return std::nullopt;
  return Failure{
      fmt::format("'{}' is an SV_DispatchGrid, so it must be one to three whole 'uint' or 'uint16_t'",
                  counter.mistyped->name.str()),
      0};
}

constexpr Table WorkGraphIntrinsics = Rows;

} // namespace hlslc::intrinsics
