#pragma once

#include "ir/core/value.h"

namespace hlslc::ir {

/// A side table whose cost depends on the values put in it, and not on the module's size. It finds them
/// through Value::scratch, so a value can be in only one live ValueMap at a time.
template <class T>
class ValueMap {
public:
  T *find(const Value *key) {
    return key->scratch < entries.size() && entries[key->scratch].key == key ? &entries[key->scratch].item
                                                                             : nullptr;
  }
  T lookup(const Value *key) {
    T *item = find(key);
    return item ? *item : T();
  }
  /// The reference lasts until the next key is added.
  T &operator[](Value *key) {
    if (T *item = find(key))
      return *item;
    key->scratch = entries.size();
    return entries.emplace_back(Entry{key, T()}).item;
  }

private:
  struct Entry {
    const Value *key;
    T item;
  };
  std::vector<Entry> entries;
};

} // namespace hlslc::ir
