// Runs one SUMO simulation for a driver: it steps, sets lights, reads traffic, saves and forks. It
// decides nothing. Usage: helper RANGE HALTING_SPEED SUMO_OPTION...
// With a RANGE of 0 it follows no vehicles, and all its totals stay 0.
#include <libsumo/Lane.h>
#include <libsumo/Simulation.h>
#include <libsumo/TrafficLight.h>
#include <libsumo/Vehicle.h>

#include <cmath>
#include <exception>
#include <string>
#include <vector>

#include "branch.h"
#include "channel.h"
#include "generators.h"
#include "json.h"
#include "meter.h"
#include "sensors.h"
#include "step-clock.h"

using libsumo::Simulation;
using libsumo::TrafficLight;
using std::string;
using std::to_string;
using std::vector;

class Session {
 public:
  Session(double range, double haltingSpeed)
      : signalIds(TrafficLight::getIDList()), meter(signalIds, range, haltingSpeed) {
    for (const string& id : signalIds) {
      exitLanes.emplace_back();
      insideLanes.emplace_back();
      for (const auto& links : TrafficLight::getControlledLinks(id)) {
        exitLanes.back().push_back(links.empty() ? "" : links[0].toLane);
        insideLanes.back().push_back(lanesWithin(links.empty() ? "" : links[0].viaLane));
      }
    }
  }

  string describe() const {
    const auto signal = [](const string& id) {
      return "{\"id\":" + json::text(id) +
             ",\"program\":" + json::text(TrafficLight::getProgram(id)) + "}";
    };
    return "{\"signals\":" + json::list(signalIds, signal) +
           ",\"stepMs\":" + to_string(stepMs) +
           ",\"canReseed\":" + json::truth(!generators::all().empty()) +
           ",\"firstReading\":" + reading({}) + "}";
  }

  // Fields: address, "advance", milliseconds, then "INDEX=STATE" to set a signal's lights before
  // stepping, or "INDEX" to observe it afterwards.
  string advance(const vector<string>& fields) {
    vector<int> observed;
    for (size_t field = 3; field < fields.size(); field++) {
      const int signal = std::stoi(fields[field]);
      const size_t equals = fields[field].find('=');
      if (equals == string::npos) observed.push_back(signal);
      else TrafficLight::setRedYellowGreenState(signalIds.at(signal), fields[field].substr(equals + 1));
    }
    const long long until = std::stoll(fields.at(2));
    while (now() < until) {
      clock.time([] { Simulation::step(); });
      if (meter.range > 0) meter.recordStep();
    }
    return reading(observed);
  }

  double haltingSpeed() const { return meter.haltingSpeed; }

  void reseed(const string& future) const { generators::reseed(std::stoul(future), now()); }

  string waits() const {
    return "{\"waits\":" + json::list(meter.waits(), [&](const Waits::value_type& entry) {
      const auto& [signal, link, steps] = entry.first;
      return "{\"signal\":" + to_string(signal) + ",\"link\":" + to_string(link) +
             ",\"ms\":" + to_string(steps * stepMs) + ",\"vehicles\":" + to_string(entry.second) + "}";
    }) + "}";
  }

 private:
  using LinkCounts = std::map<std::pair<int, int>, int>;  // by signal and link

  const vector<string> signalIds;
  vector<vector<string>> exitLanes;  // by signal and link
  vector<vector<vector<string>>> insideLanes;
  const long long stepMs = toMs(Simulation::getDeltaT());
  Meter meter;
  StepClock clock;

  // A turn that has a place to wait within the junction goes on from there in a second lane.
  static vector<string> lanesWithin(const string& first) {
    if (first.empty()) return {};
    const auto onward = libsumo::Lane::getLinks(first);
    if (onward.empty() || onward[0].approachedInternal.empty()) return {first};
    return {first, onward[0].approachedInternal};
  }

  static long long toMs(double seconds) { return std::llround(seconds * 1000); }
  static long long now() { return toMs(Simulation::getTime()); }

  string reading(const vector<int>& observed) const {
    const auto totals = [](const SignalTotals& signal) {
      return "{\"queue\":" + to_string(signal.queue) +
             ",\"timeLost\":" + json::number(signal.timeLost) +
             ",\"waiting\":" + json::number(signal.waiting) +
             ",\"passed\":" + to_string(signal.passed) + "}";
    };
    vector<string> vehicles(signalIds.size());  // by signal, as the items of a JSON list
    vector<string> upstream(signalIds.size());
    vector<bool> isObserved(signalIds.size());
    for (const int signal : observed) isObserved.at(signal) = true;
    LinkCounts counts;
    for (const auto& [id, vehicle] : meter.vehicles) {
      if (meter.isNear(vehicle)) counts[{vehicle.next.signal, vehicle.next.link}]++;
    }
    const auto add = [](string& list, const string& item) { list += (list.empty() ? "" : ",") + item; };
    for (const auto& [id, vehicle] : meter.vehicles) {
      if (!meter.isNear(vehicle)) continue;
      const auto& [next, second] = std::tie(vehicle.next, vehicle.second);
      if (isObserved[next.signal]) add(vehicles[next.signal], approaching(id, vehicle, counts));
      if (leadsOn(vehicle) && second.distance <= meter.range && isObserved[second.signal]) {
        add(upstream[second.signal], motion(vehicle, second) + ",\"isHeld\":" + json::truth(!next.isGreen) + "}");
      }
    }
    const auto approachOf = [&](int signal) { return approach(signal, vehicles[signal], upstream[signal]); };
    return "{\"timeMs\":" + to_string(now()) + ",\"timeLost\":" + json::number(meter.timeLost) +
           ",\"teleports\":" + to_string(meter.teleports) +
           ",\"expected\":" + to_string(Simulation::getMinExpectedNumber()) +
           ",\"signals\":" + json::list(meter.signals, totals) +
           ",\"approaches\":" + json::list(observed, approachOf) + "}";
  }

  bool leadsOn(const TrackedVehicle& vehicle) const {
    const auto& [next, second] = std::tie(vehicle.next, vehicle.second);
    return second.signal >= 0 && second.signal != next.signal &&
           second.distance - next.distance <= 2 * meter.range;
  }

  // The start of a JSON object.
  static string motion(const TrackedVehicle& vehicle, const Stop& stop) {
    return "{\"link\":" + to_string(stop.link) + ",\"distance\":" + json::number(stop.distance, "%.2f") +
           ",\"speed\":" + json::number(vehicle.speed, "%.1f");
  }

  string approaching(const string& id, const TrackedVehicle& vehicle, const LinkCounts& counts) const {
    string onward;
    if (leadsOn(vehicle)) {
      const auto found = counts.find({vehicle.second.signal, vehicle.second.link});
      onward = ",\"onward\":{\"vehicles\":" + to_string(found == counts.end() ? 0 : found->second) +
               ",\"isGreen\":" + json::truth(vehicle.second.isGreen) + "}";
    }
    return motion(vehicle, vehicle.next) + ",\"lane\":" + json::text(libsumo::Vehicle::getLaneID(id)) +
           ",\"halted\":" + json::truth(vehicle.speed < meter.haltingSpeed) +
           ",\"waitedMs\":" + to_string(vehicle.haltedSteps * stepMs) + onward + "}";
  }

  string approach(int signal, const string& vehicles, const string& upstream) const {
    const auto occupancy = [](const string& lane) {
      return lane.empty() ? "0" : json::number(libsumo::Lane::getLastStepOccupancy(lane), "%.3f");
    };
    const auto inside = [&](int (*count)(const string&)) {
      return json::list(insideLanes.at(signal), [&](const vector<string>& lanes) {
        int total = 0;
        for (const string& lane : lanes) total += count(lane);
        return to_string(total);
      });
    };
    return "{\"signal\":" + to_string(signal) +
           ",\"inside\":" + inside([](const string& lane) { return libsumo::Lane::getLastStepVehicleNumber(lane); }) +
           ",\"insideHalted\":" + inside([](const string& lane) { return libsumo::Lane::getLastStepHaltingNumber(lane); }) +
           ",\"vehicles\":[" + vehicles + "],\"upstream\":[" + upstream + "]" +
           ",\"exitOccupancy\":" + json::list(exitLanes.at(signal), occupancy) + "}";
  }
};

[[noreturn]] static void serve(Channel& channel, Session& session) {
  string address = "@0";
  for (;;) {
    const vector<string> fields = channel.receive(address);
    const string& command = fields[1];
    if (command == "advance") {
      channel.send(session.advance(fields));
    } else if (command == "stretches") {
      channel.send(sensors::stretches({fields.begin() + 2, fields.end()}, session.haltingSpeed()));
    } else if (command == "fleet") {
      channel.send(sensors::fleet());
    } else if (command == "fork") {
      string failure;
      if (enterBranch(failure)) {
        address = "@" + fields.at(2);
      } else {
        channel.forgetUnread();
        // The line break ends whatever a dying child left half written.
        channel.send("\n{\"ended\":" + json::text(failure) + "}");
      }
    } else if (command == "reseed") {
      session.reseed(fields.at(2));
      channel.send("{}");
    } else if (command == "save") {
      Simulation::saveState(fields.at(2));
      channel.send("{}");
    } else if (command == "close") {
      const string waits = session.waits();
      Simulation::close();
      channel.send(waits);
      _exit(0);
    } else {
      // No destructors: in a branch they would only spend time, and flush the parent's buffers.
      _exit(command == "leave" ? 0 : 2);
    }
  }
}

int main(int argc, char** argv) {
  dieWithParent();
  // Ctrl-C reaches every process of the terminal. The driver decides what happens.
  signal(SIGINT, SIG_IGN);
  signal(SIGUSR1, killBranch);
  Channel channel;
  try {
    if (argc < 3) return 2;
    Simulation::load(vector<string>(argv + 3, argv + argc));
    Session session(std::stod(argv[1]), std::stod(argv[2]));
    channel.send(session.describe());
    serve(channel, session);
  } catch (const std::exception& error) {
    channel.send("{\"error\":" + json::text(error.what()) + "}");
    _exit(1);
  }
}
