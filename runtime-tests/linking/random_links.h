// Programs that are spread over several libraries, as case files.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace hlslc::runtime {

/// Functions that call each other across two libraries, with random types in every direction.
std::string randomCalls(uint64_t seed);

/// Gives each function of a random program to one of three libraries. The values that it expects stay.
std::string splitIntoLibraries(llvm::StringRef program, uint64_t seed);

/// One or the other, by turns.
std::string randomLink(uint64_t seed);

} // namespace hlslc::runtime
