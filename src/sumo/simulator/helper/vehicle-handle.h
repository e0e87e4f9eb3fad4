// Reading a vehicle without searching for it. Every call of libsumo looks its vehicle up by name in a
// tree, which takes longer than the answer does, and all do so through one exported function. The
// loader prefers a program's own definition to a library's, so the one below can remember what was
// found. Where the loader does not, the calls only take longer.
#pragma once

#include <dlfcn.h>

#include <string>
#include <utility>

class MSBaseVehicle;

namespace libsumo {
struct Helper {
  static MSBaseVehicle* getVehicle(const std::string& id);
};
}  // namespace libsumo

// It must not be read once its vehicle has arrived.
class VehicleHandle {
 public:
  explicit VehicleHandle(std::string id) : name(std::move(id)) {}

  const std::string& id() const { return name; }

  // `getter` is a function of libsumo::Vehicle.
  template <typename Value>
  Value read(Value (*getter)(const std::string&)) const {
    reading = this;
    Value value = getter(name);
    reading = nullptr;
    return value;
  }

 private:
  friend libsumo::Helper;
  static inline const VehicleHandle* reading = nullptr;
  std::string name;
  mutable MSBaseVehicle* found = nullptr;
};

inline __attribute__((used)) MSBaseVehicle* libsumo::Helper::getVehicle(const std::string& id) {
  static const auto search = [] {
    Dl_info own;
    dladdr((void*)&getVehicle, &own);
    return (decltype(&getVehicle))dlsym(RTLD_NEXT, own.dli_sname);
  }();
  const VehicleHandle* handle = VehicleHandle::reading;
  if (handle == nullptr || &id != &handle->name) return search(id);
  if (handle->found == nullptr) handle->found = search(id);
  return handle->found;
}
