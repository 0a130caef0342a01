// Reference counting and interface look-up.
#pragma once

#include "driver/dxcompiler/interfaces.h"
#include "driver/os/compile_stack.h"
#include "driver/os/out_of_memory.h"
#include "driver/os/thread_state.h"

#include <atomic>
#include <memory>
#include <type_traits>

namespace hlslc::dxc {

struct Releaser {
  void operator()(auto *object) const { object->Release(); }
};

/// Owns one reference.
template <typename Interface>
using Ref = std::unique_ptr<Interface, Releaser>;

/// A further reference.
template <typename Interface>
Ref<Interface> share(Interface *object) {
  object->AddRef();
  return Ref<Interface>(object);
}

/// Null if the object lacks the interface.
template <typename Interface>
Ref<Interface> query(IUnknown &object) {
  void *found = nullptr;
  return Ref<Interface>(
      object.QueryInterface(Interface::Id, &found) == Status::Ok ? static_cast<Interface *>(found) : nullptr);
}

/// Clears a result that the caller may have asked for.
template <typename T>
Status refuse(T **result, Status status) {
  if (result)
    *result = nullptr;
  return status;
}

/// The base of an object that has `Interfaces`. It is made with `new`, and starts with one reference.
template <typename... Interfaces>
class Object : public Interfaces... {
public:
  virtual ~Object() = default;

  Status QueryInterface(const Guid &wanted, void **result) override {
    if (!result)
      return Status::NullPointer;
    *result = nullptr;
    if (!((*result = as(static_cast<Interfaces *>(this), wanted)) || ...))
      return Status::NoInterface;
    AddRef();
    return Status::Ok;
  }
  unsigned long AddRef() override { return ++references; }
  unsigned long Release() override {
    unsigned long left = --references;
    if (left == 0)
      delete this;
    return left;
  }

private:
  template <typename Interface>
  static void *as(Interface *object, const Guid &wanted) {
    if (wanted == Interface::Id)
      return object;
    if constexpr (!std::is_same_v<Interface, IUnknown>)
      return as<typename Interface::Base>(object, wanted);
    return nullptr;
  }

  std::atomic<unsigned long> references = 1;
};

/// Gives the caller the interface that it wants of a new object, which is destroyed if it has none such.
inline Status handOver(IUnknown *created, const Guid &wanted, void **result) {
  return Ref<IUnknown>(created)->QueryInterface(wanted, result);
}

template <typename Interface>
Status handOver(IUnknown *created, Interface **result) {
  return handOver(created, Interface::Id, reinterpret_cast<void **>(result));
}

/// The same, for an object whose size the client decides. `create` may give null for want of memory.
inline Status handOverLarge(llvm::function_ref<IUnknown *()> create, const Guid &wanted, void **result) {
  IUnknown *created = nullptr;
  if (driver::runWithinMemory([&] { created = create(); }) && created)
    return handOver(created, wanted, result);
  return refuse(result, Status::OutOfMemory);
}

template <typename Interface>
Status handOverLarge(llvm::function_ref<IUnknown *()> create, Interface **result) {
  return handOverLarge(create, Interface::Id, reinterpret_cast<void **>(result));
}

/// Runs work on a client's container as a compile is run: on a large stack, and whatever the caller's state.
inline Status runApart(llvm::function_ref<Status()> work) {
  Status status = Status::OutOfMemory;
  driver::runOnCompileStacks(1, [&] {
    driver::resetThreadState();
    if (!driver::runWithinMemory([&] { status = work(); }))
      status = Status::OutOfMemory;
  });
  return status;
}

} // namespace hlslc::dxc
