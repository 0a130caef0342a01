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
  T &operator[](Value *key) { return item(numberOf(key)); }

  /// Keys are numbered from 0, as they are added. This adds one that is new.
  uint32_t numberOf(Value *key) {
    if (!find(key)) {
      if (entries.capacity() == 0)
        expect(32);
      key->scratch = entries.size();
      entries.push_back({key, T()});
    }
    return key->scratch;
  }
  /// It saves growing.
  void expect(uint32_t keys) { entries.reserve(keys); }
  uint32_t size() const { return entries.size(); }
  Value *key(uint32_t number) const { return entries[number].key; }
  T &item(uint32_t number) { return entries[number].item; }

private:
  struct Entry {
    Value *key;
    T item;
  };
  std::vector<Entry> entries;
};

} // namespace hlslc::ir
