// The two limits of a compile: how much it allocates, and how deep it goes. Both count, and never measure the
// machine, so an input is refused everywhere or nowhere.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <cstdint>
#include <string>

namespace hlslc {

/// One for each compile. It stops nothing itself: code that can multiply its input asks, and reports the
/// error at its own source line.
class Meter {
public:
  /// All that the compile allocates, freed or not, so it bounds the time too.
  static constexpr uint64_t MaxBytes = uint64_t(1) << 30;
  /// What one step counts as, of work that allocates nothing.
  static constexpr uint64_t StepBytes = 32;
  /// A compile's stack holds this many levels, and beneath them a walk of a tree of the same height.
  static constexpr unsigned MaxDepth = 10'000;

  Meter() = default;
  Meter(const Meter &) = delete;
  Meter &operator=(const Meter &) = delete;
  /// Also frees the slabs of arenas that were abandoned when the system ran out of memory.
  ~Meter();

  /// For memory outside the arenas, before it is allocated. Like `spendSteps`, it returns `!isSpent()`.
  bool spend(uint64_t bytes) {
    spent += bytes <= MaxBytes ? bytes : MaxBytes + 1;
    return !isSpent();
  }
  bool spendSteps(uint64_t steps) { return spend(steps <= MaxBytes ? steps * StepBytes : steps); }
  /// Once true, it stays so.
  bool isSpent() const { return spent > MaxBytes; }
  /// For optional work, which must be skipped rather than pass the limit.
  uint64_t bytesLeft() const { return isSpent() ? 0 : MaxBytes - spent; }

  /// The errors' texts. `work` is like "inlining calls", and `things` like "brackets and blocks".
  static std::string tooLarge(llvm::StringRef work);
  static std::string tooDeep(llvm::StringRef things);

  /// One level of a recursion that the input drives, for as long as it lives.
  class Level {
  public:
    explicit Level(Meter &meter) : meter(meter) { ++meter.depth; }
    ~Level() { --meter.depth; }
    Level(const Level &) = delete;
    Level &operator=(const Level &) = delete;

    bool isTooDeep() const { return meter.depth > MaxDepth; }

  private:
    Meter &meter;
  };

  /// Spends what it allocates, and goes on allocating past the limit.
  class Slabs : public llvm::AllocatorBase<Slabs> {
  public:
    explicit Slabs(Meter &meter) : meter(&meter) {}

    // LLVM's arenas call these names.
    void *Allocate(size_t bytes, size_t alignment);
    void Deallocate(const void *slab, size_t bytes, size_t alignment);

  private:
    Meter *meter;
  };
  /// It must not outlive its meter.
  using Arena = llvm::BumpPtrAllocatorImpl<Slabs, 16 * 1024>;
  Arena makeArena() { return Arena(Slabs(*this)); }

private:
  /// Stands before each slab, in a ring.
  struct Link {
    Link *previous;
    Link *next;
  };

  uint64_t spent = 0;
  unsigned depth = 0;
  Link slabs{&slabs, &slabs};
};

} // namespace hlslc
