// Running totals of what traffic has cost. They grow step by step, so they do not depend on how a
// run is cut into requests, and a fork inherits them. traci/meter.ts gives the same numbers.
#pragma once

#include <libsumo/Edge.h>
#include <libsumo/Person.h>
#include <libsumo/Simulation.h>
#include <libsumo/Vehicle.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "calls.h"
#include "vehicle-handle.h"

// In seconds, of vehicles or of people.
struct Losses {
  double timeLost = 0;
  double busLost = 0;
  double riderLost = 0;
  double pedestrianLost = 0;
};

struct SignalTotals : Losses {
  int queue = 0;       // vehicles halted now
  double waiting = 0;  // vehicle-seconds
  long passed = 0;
};

// Where people wait for a crossing.
struct Kerb {
  int signal;
  int link;
  std::string walkingArea;
  std::string crossing;
  int waiting = 0;
};

// Where a vehicle's route meets a signal.
struct StopLine {
  int signal = -1;  // -1 for none
  int link = 0;
  double distance = 0;  // metres
  bool isGreen = false;
};

// The next two.
using LinesAhead = std::array<StopLine, 2>;

struct TrackedVehicle {
  explicit TrackedVehicle(const std::string& id) : handle(id) {}

  VehicleHandle handle;
  std::string vehicleClass;
  bool isBus = false;
  int riders = 0;
  double timeLost = 0;
  double odometer = 0;    // metres
  double speed = 0;       // metres a second
  long haltedSteps = 0;   // near its next stop line
  bool isNear = false;    // within range of its next stop line, and not at a stop of its own
  bool isCurrent = false; // whether `ahead` is of this very step
  // SUMO walks a whole route to find the signals on it. Along one lane of one route they only come
  // nearer, so they are kept, with the odometer, the lane and the route for which they were found.
  LinesAhead ahead;
  double foundAt = 0;
  std::string lane;
  std::string route;

  double distanceTo(const StopLine& line) const { return line.distance - (odometer - foundAt); }
};

// By signal, link and steps spent halted, how many vehicles waited that long.
using Waits = std::map<std::tuple<int, int, long>, long>;

struct MeterSettings {
  double range;         // metres
  double haltingSpeed;  // metres a second
  // The stored episodes of generator 2 count a planned stop as halting, and count a vehicle as having
  // passed whenever its next signal changes.
  bool isGenerator2;
  // Those of generators before 4 take a signal that is off for a red one.
  bool isOffRed;
};

class Meter {
 public:
  const MeterSettings settings;
  Losses losses;
  long teleports = 0;
  std::vector<SignalTotals> signals;
  std::vector<Kerb> kerbs;  // those of one walking area are side by side
  Calls calls;
  long long nowMs = std::llround(Simulation::getTime() * 1000);
  std::vector<TrackedVehicle> vehicles;  // in the order of their ids

  Meter(const std::vector<std::string>& signalIds, MeterSettings settings)
      : settings(settings), signals(signalIds.size()), calls(signalIds.size()) {
    for (size_t index = 0; index < signalIds.size(); index++) signalIndex[signalIds[index]] = index;
    for (const std::string& id : Vehicle::getIDList()) {
      track(id).timeLost = Vehicle::getTimeLoss(id);  // from a loaded state
    }
  }

  // With the distances and the lights of this step.
  LinesAhead linesAhead(const TrackedVehicle& vehicle) const {
    if (vehicle.isCurrent) return vehicle.ahead;
    const auto found = vehicle.handle.read(Vehicle::getNextTLS);
    LinesAhead lines;
    for (size_t place = 0; place < std::min(lines.size(), found.size()); place++) {
      const auto known = signalIndex.find(found[place].id);
      if (known == signalIndex.end()) continue;
      const char light = found[place].state;
      const bool isOff = light == 'O' || light == 'o';
      const bool isGreen = light == 'G' || light == 'g' || light == 's' || (isOff && !settings.isOffRed);
      lines[place] = {known->second, found[place].tlIndex, found[place].dist, isGreen};
    }
    return lines;
  }

  // Those that have ended, and those that still last.
  Waits waits() const {
    Waits all = endedWaits;
    for (const TrackedVehicle& vehicle : vehicles) {
      const StopLine& next = vehicle.ahead[0];
      if (vehicle.isNear || vehicle.haltedSteps > 0) all[{next.signal, next.link, vehicle.haltedSteps}]++;
    }
    return all;
  }

  void recordStep() {
    nowMs += stepMs;
    for (SignalTotals& signal : signals) signal.queue = 0;
    // getIDList would walk every loaded vehicle at each step, departed or not.
    for (const std::string& id : Simulation::getDepartedIDList()) track(id);
    for (const std::string& id : Simulation::getStartingTeleportIDList()) {
      const auto found = find(id);
      if (found != vehicles.end() && !settings.isGenerator2) leaveRoad(*found);
      teleports++;
    }
    for (const std::string& id : Simulation::getArrivedIDList()) recordArrival(id);
    for (TrackedVehicle& vehicle : vehicles) recordVehicle(vehicle);
    losses.timeLost += stepLength * Simulation::getPendingVehicles().size();
    recordKerbs();
  }

 private:
  using Simulation = libsumo::Simulation;
  using Vehicle = libsumo::Vehicle;
  using Place = std::vector<TrackedVehicle>::iterator;

  // Far above the rounding of an odometer, in metres.
  static constexpr double TOLERANCE = 1e-6;
  // The most that a vehicle is taken to have gained in its last step, in metres a second squared.
  static constexpr double ACCELERATION = 5;

  const double stepLength = Simulation::getDeltaT();
  const long long stepMs = std::llround(stepLength * 1000);
  std::unordered_map<std::string, int> signalIndex;
  Waits endedWaits;

  Place placeFor(const std::string& id) {
    return std::partition_point(vehicles.begin(), vehicles.end(),
                                [&](const TrackedVehicle& other) { return other.handle.id() < id; });
  }

  Place find(const std::string& id) {
    const Place place = placeFor(id);
    return place != vehicles.end() && place->handle.id() == id ? place : vehicles.end();
  }

  TrackedVehicle& track(const std::string& id) {
    const Place known = find(id);
    return known != vehicles.end() ? *known : *vehicles.emplace(placeFor(id), id);
  }

  void recordVehicle(TrackedVehicle& vehicle) {
    const VehicleHandle& handle = vehicle.handle;
    const double lostSoFar = handle.read(Vehicle::getTimeLoss);
    if (lostSoFar == libsumo::INVALID_DOUBLE_VALUE) return leaveRoad(vehicle);  // in a teleport or a jump
    const double lost = lostSoFar - vehicle.timeLost;
    vehicle.timeLost = lostSoFar;
    if (vehicle.vehicleClass.empty()) {
      vehicle.vehicleClass = handle.read(Vehicle::getVehicleClass);
      vehicle.isBus = vehicle.vehicleClass == "bus" || vehicle.vehicleClass == "coach";
    }
    vehicle.riders = handle.read(Vehicle::getPersonNumber);
    charge(losses, vehicle, lost);

    const double speed = handle.read(Vehicle::getSpeed);
    const bool isHalted = speed < settings.haltingSpeed;
    if (isHalted && !settings.isGenerator2 && handle.read(Vehicle::getStopState) != 0) {
      // It waits for no signal. Its wait goes on from where it was when it drives on.
      vehicle.isNear = false;
      vehicle.lane.clear();
      return;
    }
    follow(vehicle, speed);
    if (!vehicle.isNear) return;

    SignalTotals& signal = signals[vehicle.ahead[0].signal];
    charge(signal, vehicle, lost);
    if (isHalted) {
      signal.queue++;
      signal.waiting += stepLength;
      vehicle.haltedSteps++;
    }
    // One that moves up in a queue is still waiting.
    if (vehicle.haltedSteps > 0) calls.place(vehicle.ahead[0].signal, vehicle.ahead[0].link, nowMs, stepMs);
  }

  static void charge(Losses& account, const TrackedVehicle& vehicle, double lost) {
    account.timeLost += lost;
    if (vehicle.isBus) account.busLost += lost;
    account.riderLost += lost * vehicle.riders;
  }

  void recordKerbs() {
    const std::string* area = nullptr;
    std::vector<std::string> wanted;  // by each who stands in that area
    for (Kerb& kerb : kerbs) {
      if (area == nullptr || *area != kerb.walkingArea) {
        area = &kerb.walkingArea;
        wanted.clear();
        for (const std::string& id : libsumo::Edge::getLastStepPersonIDs(*area)) {
          if (libsumo::Person::getSpeed(id) < settings.haltingSpeed) wanted.push_back(libsumo::Person::getNextEdge(id));
        }
      }
      kerb.waiting = std::count(wanted.begin(), wanted.end(), kerb.crossing);
      if (kerb.waiting == 0) continue;
      losses.pedestrianLost += stepLength * kerb.waiting;
      signals[kerb.signal].pedestrianLost += stepLength * kerb.waiting;
      calls.place(kerb.signal, kerb.link, nowMs, stepMs);
    }
  }

  // Brings the stop lines ahead of a vehicle up to date, and counts those that it has crossed.
  void follow(TrackedVehicle& vehicle, double speed) {
    const double odometer = vehicle.handle.read(Vehicle::getDistance);
    const double driven = odometer - vehicle.odometer;
    std::string lane = vehicle.handle.read(Vehicle::getLaneID);
    std::string route = vehicle.handle.read(Vehicle::getRouteID);
    const StopLine& next = vehicle.ahead[0];
    const bool comesNear =
        !vehicle.isNear && next.signal >= 0 && vehicle.distanceTo(next) - driven <= settings.range + TOLERANCE;
    vehicle.isCurrent = false;
    if (lane != vehicle.lane || route != vehicle.route || comesNear || settings.isGenerator2) {
      const LinesAhead ahead = linesAhead(vehicle);
      const bool hasOtherSignal = ahead[0].signal != next.signal;
      // An odometer also counts a jump, which a speed does not.
      if (!settings.isGenerator2) cross(vehicle, std::min(driven, std::max(vehicle.speed, speed) * stepLength));
      else if (vehicle.isNear && hasOtherSignal) recordPassing(vehicle, next);
      if (hasOtherSignal) giveUpWait(vehicle);
      vehicle.ahead = ahead;
      vehicle.foundAt = odometer;
      vehicle.lane = std::move(lane);
      vehicle.route = std::move(route);
      vehicle.isCurrent = true;
      vehicle.isNear = ahead[0].signal >= 0 && ahead[0].distance <= settings.range;
    }
    vehicle.odometer = odometer;
    vehicle.speed = speed;
  }

  // Counts the stop lines within `metres` of where the vehicle was a step ago.
  void cross(TrackedVehicle& vehicle, double metres) {
    for (const StopLine& line : vehicle.ahead) {
      if (line.signal >= 0 && metres > vehicle.distanceTo(line) + TOLERANCE) recordPassing(vehicle, line);
    }
  }

  void recordPassing(TrackedVehicle& vehicle, const StopLine& line) {
    signals[line.signal].passed++;
    endWait(vehicle, line);
  }

  void endWait(TrackedVehicle& vehicle, const StopLine& line) {
    endedWaits[{line.signal, line.link, vehicle.haltedSteps}]++;
    vehicle.haltedSteps = 0;
  }

  // A wait counts even if the vehicle never passes.
  void giveUpWait(TrackedVehicle& vehicle) {
    if (vehicle.haltedSteps > 0) endWait(vehicle, vehicle.ahead[0]);
  }

  void leaveRoad(TrackedVehicle& vehicle) {
    giveUpWait(vehicle);
    vehicle.ahead = {};
    vehicle.isNear = false;
    vehicle.lane.clear();
  }

  void recordArrival(const std::string& id) {
    const Place vehicle = find(id);
    if (vehicle == vehicles.end()) return;
    // On a very short last road, a vehicle passes the signal and arrives within one step.
    if (vehicle->isNear && settings.isGenerator2) recordPassing(*vehicle, vehicle->ahead[0]);
    else if (vehicle->isNear) cross(*vehicle, (vehicle->speed + ACCELERATION * stepLength) * stepLength);
    giveUpWait(*vehicle);
    vehicles.erase(vehicle);
  }
};
