// `put` appends a result to u0. Each case defines `alwaysTrue`, to decide whether `opaque` values can be folded.
RWByteAddressBuffer Out : register(u0);
static uint cursor = 0;

template <typename T> void put(T value) {
  Out.Store<T>(cursor, value);
  cursor += sizeof(T);
}

bool alwaysTrue();

template <typename T> T opaque(T value) {
  if (alwaysTrue())
    return value;
  return (T)0;
}
