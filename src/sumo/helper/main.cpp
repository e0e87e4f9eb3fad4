// Runs one SUMO simulation for a driver: it steps, sets lights, reads traffic, saves and forks. It
// decides nothing. Usage: helper RANGE HALTING_SPEED SUMO_OPTION...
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
      for (const auto& links : TrafficLight::getControlledLinks(id)) {
        exitLanes.back().push_back(links.empty() ? "" : links[0].toLane);
      }
    }
  }

  string describe() const {
    const auto signal = [](const string& id) {
      return "{\"id\":" + json::text(id) +
             ",\"program\":" + json::text(TrafficLight::getProgram(id)) + "}";
    };
    return "{\"signals\":" + json::list(signalIds, signal) +
           ",\"stepMs\":" + to_string(toMs(Simulation::getDeltaT())) +
           ",\"canReseed\":" + (generators::all().empty() ? "false" : "true") +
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
      meter.recordStep();
    }
    return reading(observed);
  }

  void reseed(const string& future) const { generators::reseed(std::stoul(future), now()); }

 private:
  const vector<string> signalIds;
  vector<vector<string>> exitLanes;  // by signal and link
  Meter meter;
  StepClock clock;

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
    vector<bool> isObserved(signalIds.size());
    for (const int signal : observed) isObserved.at(signal) = true;
    for (const auto& [id, vehicle] : meter.vehicles) {
      if (!meter.isNear(vehicle) || !isObserved[vehicle.signal]) continue;
      string& list = vehicles[vehicle.signal];
      list += (list.empty() ? "" : ",") + approaching(id, vehicle);
    }
    const auto approachOf = [&](int signal) { return approach(signal, vehicles[signal]); };
    return "{\"timeMs\":" + to_string(now()) + ",\"timeLost\":" + json::number(meter.timeLost) +
           ",\"teleports\":" + to_string(meter.teleports) +
           ",\"signals\":" + json::list(meter.signals, totals) +
           ",\"approaches\":" + json::list(observed, approachOf) + "}";
  }

  string approaching(const string& id, const TrackedVehicle& vehicle) const {
    return "{\"link\":" + to_string(vehicle.link) +
           ",\"lane\":" + json::text(libsumo::Vehicle::getLaneID(id)) +
           ",\"distance\":" + json::number(vehicle.distance, "%.2f") +
           ",\"halted\":" + (vehicle.speed < meter.haltingSpeed ? "true}" : "false}");
  }

  string approach(int signal, const string& vehicles) const {
    const auto occupancy = [](const string& lane) {
      return lane.empty() ? "0" : json::number(libsumo::Lane::getLastStepOccupancy(lane), "%.3f");
    };
    return "{\"signal\":" + to_string(signal) +
           ",\"vehicles\":[" + vehicles + "]" +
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
      Simulation::close();
      channel.send("{}");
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
