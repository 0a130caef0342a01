// Finds the name that a misspelt one was meant to be.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace hlslc {

class Speller {
public:
  explicit Speller(llvm::StringRef written) : written(written) {}

  /// Keeps `name` if it is the nearest so far and `fits()` holds, which is asked only then.
  void offer(llvm::StringRef name, auto fits) {
    if (unsigned distance = distanceTo(name); isNearer(distance, name) && fits()) {
      nearest = name;
      nearestDistance = distance;
    }
  }
  void offer(llvm::StringRef name) {
    offer(name, [] { return true; });
  }

  /// Empty if no name was near.
  const std::string &best() const { return nearest; }
  /// "; did you mean 'NAME'?", or nothing if no name was near.
  std::string suggestion() const;

private:
  static constexpr unsigned Far = ~0U;

  unsigned distanceTo(llvm::StringRef name) const;
  /// Ties go by the alphabet, so that the order of the offers does not matter.
  bool isNearer(unsigned distance, llvm::StringRef name) const {
    return distance != Far &&
           std::pair(distance, name) < std::pair(nearestDistance, llvm::StringRef(nearest));
  }

  llvm::StringRef written;
  std::string nearest;
  unsigned nearestDistance = Far;
};

} // namespace hlslc
