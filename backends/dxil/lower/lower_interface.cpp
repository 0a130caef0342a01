#include "backends/dxil/interface/signatures.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::InterfaceRole;
using ir::ScalarKind;

namespace {

/// Where a ref points within a signature element.
struct Cell {
  const ir::Global *global;
  ir::Value *vertex; ///< Or the primitive; `none` if the global is not arrayed.
  ir::Value *row, *column;
  const ir::Type *type;
  /// Within a column-major matrix, whose HLSL rows are the signature's columns.
  bool isTransposed = false;

  const ir::SignatureElement &element() const { return global->interface.elements.front(); }
};

class InterfaceLowering {
public:
  InterfaceLowering(const Translation &translation, const Routine &routine)
      : translation(translation), module(translation.module), routine(routine),
        slots(slotsOf(*routine.entry)) {}

  ir::Value *lower(ir::Builder &current, ir::Value *visited) {
    if (!accessesStageVariable(visited))
      return nullptr;
    ir::Value *ref = visited->operand(0);
    builder = &current;
    builder->flags = 0;
    instruction = visited;
    if (!instruction->is(ir::Op::Store))
      return read(cellOf(ref));
    if (ir::rootOf(ref)->asGlobal()->interface.role == InterfaceRole::Indices)
      writeIndices(ref, instruction->operand(1));
    else
      write(cellOf(ref), instruction->operand(1));
    return module.none();
  }

  /// The validator wants every component of a system value written somewhere.
  void checkOutputsAreWritten() const {
    for (const ir::Global *global : routine.entry->interface) {
      if (global->space() != ir::Space::Output || global->interface.elements.empty())
        continue;
      const ir::SignatureElement &element = global->interface.elements.front();
      bool isChecked =
          routine.stage() == ir::Stage::Hull
              ? routine.isPatchConstantFunction() && global->interface.role == InterfaceRole::PatchConstant
              : global->interface.role == InterfaceRole::Plain;
      if (isChecked && mustBeWritten(element) &&
          writtenColumns.lookup(global) != (1u << global->valueType()->withoutArrays()->width()) - 1)
        translation.error(element.loc, "the shader leaves a component of " + element.semantic +
                                           " unwritten; give each one a value");
    }
  }

private:
  static bool mustBeWritten(const ir::SignatureElement &element) {
    return element.systemValue != ir::SystemValue::None && element.systemValue != ir::SystemValue::Target;
  }

  static uint32_t rowsOf(const ir::Type *type, ir::Orientation orientation) {
    if (type->isArray())
      return type->count * rowsOf(type->element, orientation);
    return !type->isMatrix() ? 1 : orientation == ir::Orientation::RowMajor ? type->rows() : type->columns();
  }

  Cell partOf(Cell cell, ir::Value *index) {
    const ir::Type *whole = cell.type;
    cell.type = whole->element;
    if (whole->isArray()) {
      uint32_t stride = rowsOf(whole->element, cell.element().orientation);
      cell.row = builder->add(cell.row, builder->mul(index, module.uint32(stride)));
      return cell;
    }
    if (whole->isMatrix())
      cell.isTransposed = cell.element().orientation == ir::Orientation::ColumnMajor;
    if (whole->isMatrix() != cell.isTransposed)
      cell.row = builder->add(cell.row, index);
    else
      cell.column = index;
    return cell;
  }

  Cell cellOf(ir::Value *ref) {
    const ir::Global *global = ir::rootOf(ref)->asGlobal();
    Cell cell{global, module.none(), module.uint32(0), module.uint32(0), global->valueType()};
    ir::Values path = ir::accessPath(ref);
    llvm::ArrayRef<ir::Value *> steps = path;
    if (global->interface.arrayed) {
      cell.vertex = steps.consume_front()->operand(1);
      cell.type = cell.type->element;
    }
    for (ir::Value *step : steps)
      cell = partOf(cell, step->operand(1));
    return cell;
  }

  static uint32_t columnsOf(const Cell &cell) {
    const ir::Type *leaf = cell.global->valueType()->withoutArrays();
    return !leaf->isMatrix() ? leaf->width() : cell.isTransposed ? leaf->rows() : leaf->columns();
  }

  ir::Value *read(Cell cell) {
    if (cell.global->interface.role == InterfaceRole::Indices) {
      translation.error(instruction->loc, "a mesh shader cannot read its indices back");
      return module.undef(instruction->type);
    }
    ir::Values parts;
    if (!cell.type->isScalar()) {
      for (uint32_t i = 0; i < cell.type->count; ++i)
        parts.push_back(read(partOf(cell, module.uint32(i))));
      return builder->construct(cell.type, parts);
    }
    if (cell.column->isConstant())
      return builder->convert(readScalar(cell), cell.type->scalar);
    // A column must be a constant.
    ir::Value *index = cell.column;
    for (uint32_t i = 0; i < columnsOf(cell); ++i) {
      cell.column = module.uint32(i);
      parts.push_back(read(cell));
    }
    return selectByIndex(*builder, index, parts);
  }

  /// Integer system values have 32 bits unless they were declared narrower.
  static ScalarKind signatureKind(const Cell &cell) {
    ScalarKind kind = storedKind(cell.type->scalar);
    return ir::bitWidth(kind) == 64 ? ScalarKind::U32 : kind;
  }

  ir::Value *readScalar(const Cell &cell) {
    const InterfaceSlot &slot = slots.find(cell.global)->second;
    if (cell.element().systemValue == ir::SystemValue::CullPrimitive && routine.stage() == ir::Stage::Pixel)
      return module.boolean(false);
    if (slot.systemRead) {
      if (instruction->is(ir::Op::Interpolate))
        translation.error(instruction->loc,
                          cell.element().semantic + " cannot be evaluated or read at a vertex");
      bool hasComponents = llvm::StringRef(opInfo(*slot.systemRead).signature).size() > 2;
      return emitCall(*builder, *slot.systemRead, llvm::ArrayRef(&cell.column, hasComponents),
                      ir::Effect::Address);
    }
    ir::Values operands = {module.uint32(slot.id), cell.row, cell.column};
    if (instruction->is(ir::Op::Interpolate))
      return interpolate(cell, operands);

    bool isOutput = cell.global->space() == ir::Space::Output;
    bool isPatchConstant = cell.global->interface.role == InterfaceRole::PatchConstant;
    if (isOutput && (isPatchConstant || !routine.isPatchConstantFunction()))
      translation.error(instruction->loc, "DXIL cannot read the output '" + cell.element().name + "' back");
    if (!isPatchConstant)
      operands.push_back(cell.vertex);
    Op op = isPatchConstant ? Op::LoadPatchConstant : isOutput ? Op::LoadOutputControlPoint : Op::LoadInput;
    return emitCall(*builder, op, signatureKind(cell), operands);
  }

  ir::Value *interpolate(const Cell &cell, ir::Values operands) {
    constexpr Op ByPosition[] = {Op::EvalCentroid, Op::EvalSampleIndex, Op::EvalSnapped,
                                 Op::AttributeAtVertex};
    Op op = ByPosition[instruction->imm];
    const ir::SignatureElement &element = cell.element();
    if (op != Op::AttributeAtVertex) {
      if (element.systemValue == ir::SystemValue::Position)
        translation.error(instruction->loc, "SV_Position cannot be evaluated at another position");
      else if (element.interpolation == ir::Interpolation::Flat || !cell.type->isFloat())
        translation.error(instruction->loc,
                          "'" + element.name + "' is not interpolated, so it cannot be evaluated");
    }
    ir::Value *argument = instruction->operand(1);
    if (op == Op::AttributeAtVertex && !argument->isConstant()) {
      // The vertex must be a constant too.
      ir::Values vertices;
      for (uint32_t vertex = 0; vertex < 3; ++vertex)
        vertices.push_back(emitCall(*builder, op, signatureKind(cell),
                                    {operands[0], operands[1], operands[2], module.uint32(vertex)}));
      return selectByIndex(*builder, builder->convert(argument, ScalarKind::U32), vertices);
    }
    if (!argument->isNone())
      builder->flatten(argument, operands);
    return emitCall(*builder, op, signatureKind(cell), operands);
  }

  /// Runs `emit` with each of `count` constants, in the arm of a switch that `index` picks.
  void forEachCase(ir::Value *index, uint32_t count, llvm::function_ref<void(ir::Value *)> emit) {
    ir::Construct *choice = builder->createSwitch(index, count);
    ir::Builder plain(module), *outer = std::exchange(builder, &plain);
    plain.loc = outer->loc;
    for (uint32_t i = 0; i < count; ++i) {
      if (i + 1 < count)
        module.setCases(*choice->regions[i], uint64_t(i));
      plain.appendTo(*choice->regions[i]);
      emit(module.uint32(i));
      plain.exit(choice);
    }
    builder = outer;
  }

  void write(Cell cell, ir::Value *value) {
    if (!cell.type->isScalar()) {
      for (uint32_t i = 0; i < cell.type->count; ++i)
        write(partOf(cell, module.uint32(i)), builder->extract(value, i));
      return;
    }
    const InterfaceSlot &slot = slots.find(cell.global)->second;
    if (!cell.column->isConstant())
      return forEachCase(cell.column, columnsOf(cell), [&](ir::Value *column) {
        cell.column = column;
        write(cell, value);
      });
    if (slot.hasElementPerRow && !cell.row->isConstant())
      return forEachCase(cell.row, uint32_t(cell.element().semanticIndices.size()), [&](ir::Value *row) {
        cell.row = row;
        write(cell, value);
      });
    if (!value->is(ir::Op::Undef))
      writeScalar(cell, slot, builder->convert(value, signatureKind(cell)));
  }

  void writeScalar(const Cell &cell, const InterfaceSlot &slot, ir::Value *value) {
    writtenColumns[cell.global] |= 1u << cell.column->bits;
    ir::Values operands = {module.uint32(slot.id), cell.row, cell.column, value};
    if (slot.hasElementPerRow) {
      operands[0] = module.uint32(slot.id + uint32_t(cell.row->bits));
      operands[1] = module.uint32(0);
    }
    InterfaceRole role = cell.global->interface.role;
    Op op = role == InterfaceRole::PatchConstant ? Op::StorePatchConstant : Op::StoreOutput;
    if (routine.stage() == ir::Stage::Mesh) {
      op = role == InterfaceRole::Primitive ? Op::StorePrimitiveOutput : Op::StoreVertexOutput;
      operands.push_back(cell.vertex);
    }
    emitCall(*builder, op, value->type->scalar, operands);
  }

  void writeIndices(ir::Value *ref, ir::Value *value) {
    if (!ref->operand(0)->asGlobal())
      return translation.error(instruction->loc, "the indices of a primitive must be written all at once");
    ir::Values operands = {ref->operand(1)};
    builder->flatten(value, operands);
    operands.resize(4, module.uint32(0));
    emitCall(*builder, Op::EmitIndices, operands);
  }

  const Translation &translation;
  ir::Module &module;
  const Routine &routine;
  InterfaceSlots slots;
  ir::Builder *builder = nullptr;
  ir::Value *instruction = nullptr;
  llvm::DenseMap<const ir::Global *, uint32_t> writtenColumns;
};

} // namespace

void lowerInterface(const Translation &translation) {
  for (const Routine &routine : translation.routines()) {
    if (!routine.entry || routine.entry->interface.empty())
      continue;
    InterfaceLowering lowering(translation, routine);
    ir::rewrite(translation.module, routine.function, [&](ir::Builder &builder, ir::Value *instruction) {
      return lowering.lower(builder, instruction);
    });
    lowering.checkOutputsAreWritten();
  }
}

} // namespace hlslc::dxil
