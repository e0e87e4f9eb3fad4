// What is on the road now, read on request. traci/sensors.ts gives the same numbers.
#pragma once

#include <libsumo/Lane.h>
#include <libsumo/Vehicle.h>

#include <string>
#include <vector>

#include "json.h"

namespace sensors {

// Fields come in pairs: a lane, and the metres along it at which its stretch starts.
inline void stretches(json::Writer& out, const std::vector<std::string>& fields, double haltingSpeed) {
  std::vector<double> vehicles, halted, wait;
  for (size_t field = 0; field + 1 < fields.size(); field += 2) {
    const double start = std::stod(fields[field + 1]);
    // SUMO lists a lane's vehicles from the back.
    const auto ids = libsumo::Lane::getLastStepVehicleIDs(fields[field]);
    int present = 0, standing = 0;
    for (auto id = ids.rbegin(); id != ids.rend(); id++) {
      if (libsumo::Vehicle::getLanePosition(*id) < start) break;
      present++;
      standing += libsumo::Vehicle::getSpeed(*id) < haltingSpeed;
    }
    vehicles.push_back(present);
    halted.push_back(standing);
    wait.push_back(present > 0 ? libsumo::Vehicle::getWaitingTime(ids.back()) : 0);
  }
  const auto writeList = [&](const char* start, const std::vector<double>& values) {
    out.add(start);
    for (const double value : values) out.item(value);
  };
  writeList("{\"vehicles\":[", vehicles);
  writeList("],\"halted\":[", halted);
  writeList("],\"wait\":[", wait);
  out.add("]}");
}

inline void fleet(json::Writer& out) {
  const auto ids = libsumo::Vehicle::getIDList();
  double speed = 0, wait = 0;
  for (const std::string& id : ids) {
    speed += libsumo::Vehicle::getSpeed(id);
    wait += libsumo::Vehicle::getWaitingTime(id);
  }
  out.add("{\"vehicles\":", int(ids.size()), ",\"speed\":", speed, ",\"wait\":", wait, "}");
}

// `side` is 1 for the left and -1 for the right.
inline bool mustChangeLane(const std::string& id, int side) {
  const int STRATEGIC_AND_URGENT = 1 << 3 | 1 << 8;
  return (libsumo::Vehicle::getLaneChangeState(id, side).first & STRATEGIC_AND_URGENT) == STRATEGIC_AND_URGENT;
}

// Each is a `StandingVehicle` of simulator.ts. `reach` is the metres within which a leader is sought.
inline void standing(json::Writer& out, double seconds, double reach) {
  using libsumo::Vehicle;
  out.add("{\"standing\":[");
  for (const std::string& id : Vehicle::getIDList()) {
    const double wait = Vehicle::getWaitingTime(id);
    if (wait < seconds) continue;
    const auto position = Vehicle::getPosition(id);
    const auto [leader, gap] = Vehicle::getLeader(id, reach);
    out.item("{\"id\":", json::Text{id}, ",\"lane\":", json::Text{Vehicle::getLaneID(id)}, ",\"wait\":", wait,
             ",\"x\":", position.x, ",\"y\":", position.y,
             ",\"mustChangeLane\":", mustChangeLane(id, 1) || mustChangeLane(id, -1));
    if (!leader.empty() && gap <= reach) {
      out.add(",\"leader\":{\"id\":", json::Text{leader}, ",\"isAtStop\":", Vehicle::getStopState(leader) != 0, "}");
    }
    const auto ahead = Vehicle::getNextTLS(id);
    if (!ahead.empty()) {
      out.add(",\"next\":{\"signal\":", json::Text{ahead[0].id}, ",\"link\":", ahead[0].tlIndex,
              ",\"distance\":", ahead[0].dist, "}");
    }
    out.add("}");
  }
  out.add("]}");
}

}  // namespace sensors
