#include "backends/dxil/interface/signature_packing.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <tuple>

namespace hlslc::dxil {
namespace {

/// Clip and cull distances may take two registers between them.
constexpr unsigned ClipCullRegisters = 2;
constexpr uint8_t JoinedAbove = 1, JoinedBelow = 2;

/// An element's position in the left-to-right order of a register. Ranks start at 1.
uint8_t rankOf(PackClass packClass) {
  return packClass == PackClass::Arbitrary ? 1 : packClass == PackClass::Generated ? 3 : 2;
}

bool forbidsIndexing(PackClass packClass) {
  return packClass == PackClass::SystemValue || packClass == PackClass::Generated;
}

/// Which of its neighbours the `row`th register of an element is indexed together with.
uint8_t joinsOf(const PackedElement &element, unsigned row) {
  return (row > 0 ? JoinedAbove : 0) | (row + 1 < element.rows ? JoinedBelow : 0);
}

struct Register {
  /// The rank of the element in each component, or 0 where it is free.
  std::array<uint8_t, 4> ranks{};
  uint8_t interpolation = 0;
  uint8_t width = 0;
  uint8_t joins = 0;
  bool joinsFixed = false;

  bool accepts(const PackedElement &element, uint8_t elementJoins, unsigned column) const {
    uint8_t merged = joins | elementJoins;
    if ((joins && forbidsIndexing(element.packClass)) || (joinsFixed && merged != joins) ||
        (element.packClass == PackClass::TessFactor && merged != elementJoins) ||
        (interpolation && interpolation != element.interpolation) || (width && width != element.width))
      return false;
    uint8_t rank = rankOf(element.packClass);
    for (unsigned i = 0; i < 4; ++i) {
      bool inOrder = i < column ? ranks[i] <= rank : i >= column + element.columns && ranks[i] >= rank;
      if (ranks[i] && !inOrder)
        return false;
    }
    return true;
  }

  void add(const PackedElement &element, uint8_t elementJoins, unsigned column) {
    interpolation = element.interpolation;
    width = element.width;
    joins |= elementJoins;
    joinsFixed |= forbidsIndexing(element.packClass) || element.packClass == PackClass::TessFactor;
    std::fill_n(ranks.begin() + column, element.columns, rankOf(element.packClass));
  }
};

class RegisterFile {
public:
  /// Finds the first place within rows [first, end), and leaves it in the element.
  bool find(PackedElement &element, unsigned first, unsigned end, unsigned firstColumn = 0) const {
    end = std::min(end, SignatureRegisters);
    for (unsigned row = first; element.rows <= end && row <= end - element.rows; ++row)
      for (unsigned column = firstColumn; column + element.columns <= 4; ++column)
        if (fits(element, row, column)) {
          element.row = int(row);
          element.column = int(column);
          return true;
        }
    return false;
  }

  void occupy(const PackedElement &element) {
    for (unsigned i = 0; i < element.rows; ++i)
      registers[element.row + i].add(element, joinsOf(element, i), element.column);
  }

  bool place(PackedElement &element, unsigned first = 0, unsigned end = SignatureRegisters) {
    // Indexed tessellation factors take the last column, which leaves the most room beside them.
    bool last = element.packClass == PackClass::TessFactor && element.rows > 1;
    if (!find(element, first, end, last ? 3 : 0))
      return false;
    occupy(element);
    return true;
  }

private:
  bool fits(const PackedElement &element, unsigned row, unsigned column) const {
    for (unsigned i = 0; i < element.rows; ++i)
      if (!registers[row + i].accepts(element, joinsOf(element, i), column))
        return false;
    return true;
  }

  std::array<Register, SignatureRegisters> registers;
};

/// Gives clip and cull distances whole registers, which are reserved as they become needed.
class ClipCullReservation {
public:
  void place(PackedElement &element, RegisterFile &file) {
    PackedElement local = element;
    if (!contents.find(local, 0, ClipCullRegisters))
      return;
    indexed |= element.rows > 1;
    if (local.row + local.rows > rows.size() && !reserve(element, file))
      return;
    if (indexed && rows[0] + 1 != rows[1])
      return;
    contents.occupy(local);
    element.row = rows[local.row];
    element.column = local.column;
  }

private:
  bool reserve(PackedElement whole, RegisterFile &file) {
    whole.columns = 4;
    whole.rows = indexed && rows.empty() ? ClipCullRegisters : 1;
    if (!file.place(whole, indexed && !rows.empty() ? rows[0] + 1 : 0))
      return false;
    for (unsigned i = 0; i < whole.rows; ++i)
      rows.push_back(whole.row + int(i));
    return true;
  }

  RegisterFile contents;
  llvm::SmallVector<int, ClipCullRegisters> rows;
  bool indexed = false;
};

using Group = llvm::SmallVector<PackedElement *, 16>;

/// Packs the distances into two registers of their own, then fits each register's run as one piece.
void placeSingleRowDistances(const Group &distances, RegisterFile &file) {
  RegisterFile scratch;
  std::array<Group, ClipCullRegisters> runs;
  for (PackedElement *element : distances)
    if (PackedElement local = *element; scratch.place(local, 0, ClipCullRegisters))
      runs[local.row].push_back(element);
  for (const Group &run : runs) {
    if (run.empty())
      continue;
    PackedElement whole = *run.front();
    for (const PackedElement *element : llvm::drop_begin(run))
      whole.columns += element->columns;
    if (!file.place(whole))
      continue;
    for (PackedElement *element : run) {
      element->row = whole.row;
      element->column = whole.column;
      whole.column += int(element->columns);
    }
  }
}

/// Indexed distances need adjacent registers: takes the first pair that holds them all.
void placeIndexedDistances(const Group &distances, RegisterFile &file) {
  for (unsigned row = 0; row + ClipCullRegisters <= SignatureRegisters; ++row) {
    RegisterFile trial = file;
    if (llvm::all_of(distances,
                     [&](PackedElement *e) { return trial.place(*e, row, row + ClipCullRegisters); })) {
      file = trial;
      return;
    }
  }
  for (PackedElement *element : distances)
    element->row = element->column = -1;
}

enum Round : uint8_t { FullWidth, IndexedFactors, Arbitrary, SystemValues, Distances, Generated, RoundCount };

Round roundOf(const PackedElement &element) {
  switch (element.packClass) {
  case PackClass::Arbitrary: return element.columns == 4 ? FullWidth : Arbitrary;
  case PackClass::SystemValue: return element.columns == 4 ? FullWidth : SystemValues;
  case PackClass::TessFactor: return element.rows > 1 ? IndexedFactors : SystemValues;
  case PackClass::ClipCull: return Distances;
  case PackClass::Generated: break;
  }
  return Generated;
}

} // namespace

void packPrefixStable(llvm::MutableArrayRef<PackedElement> elements) {
  RegisterFile file;
  ClipCullReservation distances;
  for (PackedElement &element : elements) {
    if (element.packClass == PackClass::ClipCull)
      distances.place(element, file);
    else
      file.place(element);
  }
}

void packOptimized(llvm::MutableArrayRef<PackedElement> elements) {
  std::array<Group, RoundCount> rounds;
  for (PackedElement &element : elements)
    rounds[roundOf(element)].push_back(&element);
  RegisterFile file;
  for (Group &group : rounds) {
    // The last key is declaration order.
    llvm::sort(group, [](const PackedElement *a, const PackedElement *b) {
      return std::tie(a->interpolation, b->rows, b->columns, a) <
             std::tie(b->interpolation, a->rows, a->columns, b);
    });
    if (&group != &rounds[Distances]) {
      for (PackedElement *element : group)
        file.place(*element);
    } else if (llvm::any_of(group, [](const PackedElement *e) { return e->rows > 1; })) {
      placeIndexedDistances(group, file);
    } else {
      placeSingleRowDistances(group, file);
    }
  }
}

} // namespace hlslc::dxil
