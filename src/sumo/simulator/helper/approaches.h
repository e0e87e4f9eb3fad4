// What a signal sees when it decides: an `Approach` of simulator.ts.
#pragma once

#include <libsumo/Lane.h>
#include <libsumo/TrafficLight.h>
#include <libsumo/Vehicle.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "json.h"
#include "loops.h"
#include "meter.h"

class Approaches {
 public:
  Approaches(const std::vector<std::string>& signalIds, const Meter& meter, long long stepMs)
      : meter(meter), stepMs(stepMs) {
    for (const std::string& id : signalIds) {
      links.emplace_back();
      for (const auto& sharing : libsumo::TrafficLight::getControlledLinks(id)) {
        Link link = sharing.empty() ? Link() : Link{sharing[0].toLane, lanesWithin(sharing[0].viaLane)};
        for (const auto& connection : sharing) {
          for (const std::string& lane : lanesWithin(connection.viaLane)) link.allInside.push_back(lane);
        }
        links.back().push_back(link);
      }
    }
  }

  // Writes the items of a list. `loops` is null if they are not wanted.
  void write(json::Writer& out, const std::vector<int>& signals, const Loops* loops) {
    if (signals.empty()) return;
    vehiclesNear.clear();
    std::vector<bool> isObserved(links.size());
    for (const int signal : signals) isObserved.at(signal) = true;
    std::vector<Seen> seen;
    for (const TrackedVehicle& vehicle : meter.vehicles) {
      if (!vehicle.isNear) continue;
      const auto& [next, second] = vehicle.ahead;
      vehiclesNear[{next.signal, next.link}]++;
      // The metre to spare is for rounding. The exact distance decides.
      const bool mayBeUpstream = second.signal >= 0 && isObserved[second.signal] &&
                                 vehicle.distanceTo(second) <= meter.settings.range + 1;
      if (isObserved[next.signal] || mayBeUpstream) seen.push_back({vehicle, meter.linesAhead(vehicle)});
    }
    for (const int signal : signals) {
      out.item("{\"signal\":", signal, ",\"vehicles\":[");
      for (const Seen& one : seen) {
        if (one.ahead[0].signal == signal) writeApproaching(out, one);
      }
      out.add("],\"upstream\":[");
      for (const Seen& one : seen) {
        if (one.ahead[1].signal == signal) writeUpstream(out, one);
      }
      writeLinks(out, links[signal]);
      writeWaiting(out, signal);
      out.add("],\"loops\":[");
      if (loops != nullptr) loops->write(out, signal, meter.nowMs);
      out.add("]}");
    }
  }

 private:
  // That of simulator.ts, in metres a second.
  static constexpr double CREEPING_SPEED = 2.5;

  struct Link {
    std::string exit;
    std::vector<std::string> inside;  // its lanes within the junction
    std::vector<std::string> allInside = {};  // also those of the other connections that have its index
  };

  struct Seen {
    const TrackedVehicle& vehicle;
    LinesAhead ahead;
  };

  const Meter& meter;
  const long long stepMs;
  std::vector<std::vector<Link>> links;  // by signal
  // By signal and link, at the latest reading. The trains at a level crossing have the link -1.
  std::map<std::pair<int, int>, int> vehiclesNear;

  // A turn that has a place to wait within the junction goes on from there in a second lane.
  static std::vector<std::string> lanesWithin(const std::string& first) {
    if (first.empty()) return {};
    const auto onward = libsumo::Lane::getLinks(first);
    if (onward.empty() || onward[0].approachedInternal.empty()) return {first};
    return {first, onward[0].approachedInternal};
  }

  bool leadsToNeighbour(const LinesAhead& ahead) const {
    const auto& [next, second] = ahead;
    return second.signal >= 0 && second.signal != next.signal &&
           second.distance - next.distance <= 2 * meter.settings.range;
  }

  static void startVehicle(json::Writer& out, const TrackedVehicle& vehicle, const StopLine& line) {
    out.item("{\"link\":", line.link, ",\"distance\":", json::Fixed{line.distance, 2},
             ",\"speed\":", json::Fixed{vehicle.speed, 1});
  }

  void writeApproaching(json::Writer& out, const Seen& seen) {
    const auto& [next, second] = seen.ahead;
    startVehicle(out, seen.vehicle, next);
    out.add(",\"lane\":", json::Text{seen.vehicle.lane},
            ",\"halted\":", seen.vehicle.speed < meter.settings.haltingSpeed,
            ",\"waitedMs\":", seen.vehicle.haltedSteps * stepMs,
            ",\"class\":", json::Text{seen.vehicle.vehicleClass}, ",\"riders\":", seen.vehicle.riders);
    if (leadsToNeighbour(seen.ahead)) {
      out.add(",\"onward\":{\"vehicles\":", vehiclesNear[{second.signal, second.link}],
              ",\"isGreen\":", second.isGreen, "}");
    }
    out.add("}");
  }

  void writeUpstream(json::Writer& out, const Seen& seen) const {
    const auto& [next, second] = seen.ahead;
    if (!leadsToNeighbour(seen.ahead) || second.distance > meter.settings.range) return;
    startVehicle(out, seen.vehicle, second);
    out.add(",\"isHeld\":", !next.isGreen, "}");
  }

  static bool isClogged(const std::string& lane) {
    using libsumo::Lane;
    if (Lane::getLastStepVehicleNumber(lane) == 0) return false;
    return Lane::getLastStepHaltingNumber(lane) > 0 || Lane::getLastStepMeanSpeed(lane) < CREEPING_SPEED;
  }

  static void writeLinks(json::Writer& out, const std::vector<Link>& own) {
    const auto writeInside = [&](int (*count)(const std::string&)) {
      for (const Link& link : own) {
        int total = 0;
        for (const std::string& lane : link.inside) total += count(lane);
        out.item(total);
      }
    };
    out.add("],\"inside\":[");
    writeInside([](const std::string& lane) { return libsumo::Lane::getLastStepVehicleNumber(lane); });
    out.add("],\"insideHalted\":[");
    writeInside([](const std::string& lane) { return libsumo::Lane::getLastStepHaltingNumber(lane); });
    out.add("],\"isClogged\":[");
    for (const Link& link : own) out.item(std::any_of(link.allInside.begin(), link.allInside.end(), isClogged));
    out.add("],\"exitOccupancy\":[");
    for (const Link& link : own) {
      out.item(json::Fixed{link.exit.empty() ? 0 : libsumo::Lane::getLastStepOccupancy(link.exit), 3});
    }
  }

  void writeWaiting(json::Writer& out, int signal) const {
    std::vector<int> pedestrians(links[signal].size());
    for (const Kerb& kerb : meter.kerbs) {
      if (kerb.signal == signal) pedestrians.at(kerb.link) += kerb.waiting;
    }
    out.add("],\"pedestrians\":[");
    for (const int count : pedestrians) out.item(count);
    out.add("],\"calledMs\":[");
    for (size_t link = 0; link < pedestrians.size(); link++) out.item(meter.calls.lastedMs(signal, link, meter.nowMs));
  }
};
