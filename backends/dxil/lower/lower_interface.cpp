#include "backends/dxil/interface/signatures.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::InterfaceRole;
using ir::ScalarKind;

namespace {

/// Where a ref points within a signature element.
struct Place {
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
  InterfaceLowering(const Context &context, const Unit &unit, const Signatures &signatures)
      : context(context), module(context.module), unit(unit), signatures(signatures) {}

  ir::Value *lower(ir::Builder &current, ir::Value *visited) {
    if (!visited->is(ir::Op::Load) && !visited->is(ir::Op::Store) && !visited->is(ir::Op::Interpolate))
      return nullptr;
    ir::Value *ref = visited->operand(0);
    if (ref->type->space != ir::Space::Input && ref->type->space != ir::Space::Output)
      return nullptr;
    builder = &current;
    builder->flags = 0;
    instruction = visited;
    if (!instruction->is(ir::Op::Store))
      return read(placeOf(ref));
    if (ir::rootOf(ref)->asGlobal()->interface.role == InterfaceRole::Indices)
      writeIndices(ref, instruction->operand(1));
    else
      write(placeOf(ref), instruction->operand(1));
    return module.none();
  }

  /// The validator wants every component of a system value written somewhere.
  void checkOutputsAreWritten() const {
    for (const ir::Global *global : unit.entry->interface) {
      if (global->space() != ir::Space::Output || global->interface.elements.empty())
        continue;
      const ir::SignatureElement &element = global->interface.elements.front();
      bool isChecked =
          unit.stage() == ir::Stage::Hull
              ? unit.isPatchConstantFunction() && global->interface.role == InterfaceRole::PatchConstant
              : global->interface.role == InterfaceRole::Plain;
      if (isChecked && mustBeWritten(element) &&
          writtenColumns.lookup(global) != (1u << global->valueType()->withoutArrays()->width()) - 1)
        context.error(element.loc, "not all components of output " + element.semantic + " are written");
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

  Place partOf(Place place, ir::Value *index) {
    const ir::Type *whole = place.type;
    place.type = whole->element;
    if (whole->isArray()) {
      uint32_t stride = rowsOf(whole->element, place.element().orientation);
      place.row = builder->add(place.row, builder->mul(index, module.uint32(stride)));
      return place;
    }
    if (whole->isMatrix())
      place.isTransposed = place.element().orientation == ir::Orientation::ColumnMajor;
    if (whole->isMatrix() != place.isTransposed)
      place.row = builder->add(place.row, index);
    else
      place.column = index;
    return place;
  }

  Place placeOf(ir::Value *ref) {
    const ir::Global *global = ir::rootOf(ref)->asGlobal();
    Place place{global, module.none(), module.uint32(0), module.uint32(0), global->valueType()};
    ir::Values path = ir::accessPath(ref);
    llvm::ArrayRef<ir::Value *> steps = path;
    if (global->interface.arrayed) {
      place.vertex = steps.consume_front()->operand(1);
      place.type = place.type->element;
    }
    for (ir::Value *step : steps)
      place = partOf(place, step->operand(1));
    return place;
  }

  static uint32_t columnsOf(const Place &place) {
    const ir::Type *leaf = place.global->valueType()->withoutArrays();
    return !leaf->isMatrix() ? leaf->width() : place.isTransposed ? leaf->rows() : leaf->columns();
  }

  ir::Value *read(Place place) {
    if (place.global->interface.role == InterfaceRole::Indices) {
      context.error(instruction->loc, "a mesh shader cannot read its indices back");
      return module.undef(instruction->type);
    }
    ir::Values parts;
    if (!place.type->isScalar()) {
      for (uint32_t i = 0; i < place.type->count; ++i)
        parts.push_back(read(partOf(place, module.uint32(i))));
      return builder->construct(place.type, parts);
    }
    if (place.column->isConstant())
      return builder->convert(readScalar(place), place.type->scalar);
    // A column must be a constant.
    ir::Value *index = place.column;
    for (uint32_t i = 0; i < columnsOf(place); ++i) {
      place.column = module.uint32(i);
      parts.push_back(read(place));
    }
    return selectByIndex(*builder, index, parts);
  }

  /// Integer system values have 32 bits unless they were declared narrower.
  static ScalarKind signatureKind(const Place &place) {
    ScalarKind kind = storedKind(place.type->scalar);
    return ir::bitWidth(kind) == 64 ? ScalarKind::U32 : kind;
  }

  ir::Value *readScalar(const Place &place) {
    const InterfaceSlot &slot = signatures.slots.find(place.global)->second;
    if (place.element().systemValue == ir::SystemValue::CullPrimitive && unit.stage() == ir::Stage::Pixel)
      return module.boolean(false);
    if (slot.systemRead) {
      if (instruction->is(ir::Op::Interpolate))
        context.error(instruction->loc,
                      place.element().semantic + " cannot be evaluated or read at a vertex");
      bool hasComponents = llvm::StringRef(opInfo(*slot.systemRead).signature).size() > 2;
      return emitCall(*builder, *slot.systemRead, llvm::ArrayRef(&place.column, hasComponents),
                      ir::Effect::Address);
    }
    ir::Values operands = {module.uint32(slot.id), place.row, place.column};
    if (instruction->is(ir::Op::Interpolate))
      return interpolate(place, operands);

    bool isOutput = place.global->space() == ir::Space::Output;
    bool isPatchConstant = place.global->interface.role == InterfaceRole::PatchConstant;
    if (isOutput && (isPatchConstant || !unit.isPatchConstantFunction()))
      context.error(instruction->loc, "DXIL cannot read the output '" + place.element().name + "' back");
    if (!isPatchConstant)
      operands.push_back(place.vertex);
    Op op = isPatchConstant ? Op::LoadPatchConstant : isOutput ? Op::LoadOutputControlPoint : Op::LoadInput;
    return emitCall(*builder, op, signatureKind(place), operands);
  }

  ir::Value *interpolate(const Place &place, ir::Values operands) {
    constexpr Op byPlace[] = {Op::EvalCentroid, Op::EvalSampleIndex, Op::EvalSnapped, Op::AttributeAtVertex};
    Op op = byPlace[instruction->imm];
    const ir::SignatureElement &element = place.element();
    if (op != Op::AttributeAtVertex) {
      if (element.systemValue == ir::SystemValue::Position)
        context.error(instruction->loc, "SV_Position cannot be evaluated at another position");
      else if (element.interpolation == ir::Interpolation::Flat || !place.type->isFloat())
        context.error(instruction->loc,
                      "'" + element.name + "' is not interpolated, so it cannot be evaluated");
    }
    ir::Value *argument = instruction->operand(1);
    if (op == Op::AttributeAtVertex && !argument->isConstant()) {
      // The vertex must be a constant too.
      ir::Values vertices;
      for (uint32_t vertex = 0; vertex < 3; ++vertex)
        vertices.push_back(emitCall(*builder, op, signatureKind(place),
                                    {operands[0], operands[1], operands[2], module.uint32(vertex)}));
      return selectByIndex(*builder, builder->convert(argument, ScalarKind::U32), vertices);
    }
    if (!argument->isNone())
      builder->flatten(argument, operands);
    return emitCall(*builder, op, signatureKind(place), operands);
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

  void write(Place place, ir::Value *value) {
    if (!place.type->isScalar()) {
      for (uint32_t i = 0; i < place.type->count; ++i)
        write(partOf(place, module.uint32(i)), builder->extract(value, i));
      return;
    }
    const InterfaceSlot &slot = signatures.slots.find(place.global)->second;
    if (!place.column->isConstant())
      return forEachCase(place.column, columnsOf(place), [&](ir::Value *column) {
        place.column = column;
        write(place, value);
      });
    if (slot.hasElementPerRow && !place.row->isConstant())
      return forEachCase(place.row, uint32_t(place.element().semanticIndices.size()), [&](ir::Value *row) {
        place.row = row;
        write(place, value);
      });
    if (!value->is(ir::Op::Undef))
      writeScalar(place, slot, builder->convert(value, signatureKind(place)));
  }

  void writeScalar(const Place &place, const InterfaceSlot &slot, ir::Value *value) {
    writtenColumns[place.global] |= 1u << place.column->bits;
    ir::Values operands = {module.uint32(slot.id), place.row, place.column, value};
    if (slot.hasElementPerRow) {
      operands[0] = module.uint32(slot.id + uint32_t(place.row->bits));
      operands[1] = module.uint32(0);
    }
    InterfaceRole role = place.global->interface.role;
    Op op = role == InterfaceRole::PatchConstant ? Op::StorePatchConstant : Op::StoreOutput;
    if (unit.stage() == ir::Stage::Mesh) {
      op = role == InterfaceRole::Primitive ? Op::StorePrimitiveOutput : Op::StoreVertexOutput;
      operands.push_back(place.vertex);
    }
    emitCall(*builder, op, value->type->scalar, operands);
  }

  void writeIndices(ir::Value *ref, ir::Value *value) {
    if (!ref->operand(0)->asGlobal())
      return context.error(instruction->loc, "the indices of a primitive must be written all at once");
    ir::Values operands = {ref->operand(1)};
    builder->flatten(value, operands);
    operands.resize(4, module.uint32(0));
    emitCall(*builder, Op::EmitIndices, operands);
  }

  const Context &context;
  ir::Module &module;
  const Unit &unit;
  const Signatures &signatures;
  ir::Builder *builder = nullptr;
  ir::Value *instruction = nullptr;
  llvm::DenseMap<const ir::Global *, uint32_t> writtenColumns;
};

} // namespace

void lowerInterface(const Context &context, const Unit &unit, const Signatures &signatures) {
  InterfaceLowering lowering(context, unit, signatures);
  ir::rewrite(context.module, unit.function, [&](ir::Builder &builder, ir::Value *instruction) {
    return lowering.lower(builder, instruction);
  });
  lowering.checkOutputsAreWritten();
}

} // namespace hlslc::dxil
