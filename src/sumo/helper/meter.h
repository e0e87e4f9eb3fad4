// Running totals of what traffic has cost. They grow step by step, so they do not depend on how a
// run is cut into requests, and a fork inherits them.
#pragma once

#include <libsumo/Simulation.h>
#include <libsumo/Vehicle.h>

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

struct SignalTotals {
  int queue = 0;        // vehicles halted now
  double timeLost = 0;  // vehicle-seconds
  double waiting = 0;   // vehicle-seconds
  long passed = 0;
};

struct TrackedVehicle {
  double timeLost = 0;
  double speed = 0;
  int signal = -1;  // the next signal on its route, or -1
  int link = 0;
  double distance = 0;  // metres to that signal's stop line
};

class Meter {
 public:
  const double range;         // metres
  const double haltingSpeed;  // metres a second
  double timeLost = 0;        // vehicle-seconds
  long teleports = 0;
  std::vector<SignalTotals> signals;
  std::map<std::string, TrackedVehicle> vehicles;

  Meter(const std::vector<std::string>& signalIds, double range, double haltingSpeed)
      : range(range), haltingSpeed(haltingSpeed), signals(signalIds.size()) {
    for (size_t index = 0; index < signalIds.size(); index++) signalIndex[signalIds[index]] = index;
    for (const std::string& id : libsumo::Vehicle::getIDList()) {
      vehicles[id].timeLost = libsumo::Vehicle::getTimeLoss(id);  // from a loaded state
    }
  }

  bool isNear(const TrackedVehicle& vehicle) const {
    return vehicle.signal >= 0 && vehicle.distance <= range;
  }

  void recordStep() {
    const double stepLength = libsumo::Simulation::getDeltaT();
    for (SignalTotals& signal : signals) signal.queue = 0;
    // getIDList would walk every vehicle of the route files at each step, departed or not.
    for (const std::string& id : libsumo::Simulation::getDepartedIDList()) vehicles[id];
    for (const std::string& id : libsumo::Simulation::getArrivedIDList()) recordArrival(id);
    for (auto& [id, vehicle] : vehicles) recordVehicle(id, vehicle, stepLength);
    timeLost += stepLength * libsumo::Simulation::getPendingVehicles().size();
    teleports += libsumo::Simulation::getStartingTeleportNumber();
  }

 private:
  std::unordered_map<std::string, int> signalIndex;

  void recordVehicle(const std::string& id, TrackedVehicle& vehicle, double stepLength) {
    const double lostSoFar = libsumo::Vehicle::getTimeLoss(id);
    if (lostSoFar == libsumo::INVALID_DOUBLE_VALUE) {  // in the middle of a teleport
      vehicle.signal = -1;
      return;
    }
    const double lost = lostSoFar - vehicle.timeLost;
    const int signalBefore = isNear(vehicle) ? vehicle.signal : -1;
    vehicle.timeLost = lostSoFar;
    timeLost += lost;

    locate(id, vehicle);
    if (signalBefore >= 0 && vehicle.signal != signalBefore) signals[signalBefore].passed++;
    if (!isNear(vehicle)) return;

    SignalTotals& signal = signals[vehicle.signal];
    vehicle.speed = libsumo::Vehicle::getSpeed(id);
    signal.timeLost += lost;
    if (vehicle.speed < haltingSpeed) {
      signal.queue++;
      signal.waiting += stepLength;
    }
  }

  void locate(const std::string& id, TrackedVehicle& vehicle) const {
    vehicle.signal = -1;
    const auto ahead = libsumo::Vehicle::getNextTLS(id);
    if (ahead.empty()) return;
    const auto known = signalIndex.find(ahead[0].id);
    if (known == signalIndex.end()) return;
    vehicle.signal = known->second;
    vehicle.link = ahead[0].tlIndex;
    vehicle.distance = ahead[0].dist;
  }

  void recordArrival(const std::string& id) {
    const auto found = vehicles.find(id);
    if (found == vehicles.end()) return;
    // On a very short last road, a vehicle passes the signal and arrives within one step.
    if (isNear(found->second)) signals[found->second.signal].passed++;
    vehicles.erase(found);
  }
};
