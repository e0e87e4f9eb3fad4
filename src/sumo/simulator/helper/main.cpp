// Runs one SUMO simulation for a driver: it steps, sets lights, reads traffic, saves and forks. It
// decides nothing. Usage: helper RANGE HALTING_SPEED GENERATOR SUMO_OPTION...
// With a RANGE of 0 it follows no vehicles, and all its totals stay 0. GENERATOR is the version of a
// stored episode's generator, or 0.
#include <libsumo/Simulation.h>
#include <libsumo/TrafficLight.h>

#include <cmath>
#include <exception>
#include <string>
#include <vector>

#include "allocator.h"
#include "approaches.h"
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
using std::vector;

class Session {
 public:
  explicit Session(MeterSettings settings) : meter(signalIds, settings) {}

  void describe(json::Writer& out) {
    out.add("{\"signals\":[");
    for (const string& id : signalIds) {
      out.item("{\"id\":", json::Text{id}, ",\"program\":", json::Text{TrafficLight::getProgram(id)}, "}");
    }
    out.add("],\"stepMs\":", stepMs, ",\"canReseed\":", !generators::all().empty(), ",\"firstReading\":");
    writeReading(out, {});
    out.add("}");
  }

  // Fields: address, "advance", milliseconds, then "INDEX=STATE" to set a signal's lights before
  // stepping, or "INDEX" to observe it afterwards.
  void advance(json::Writer& out, const vector<string>& fields) {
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
      if (meter.settings.range > 0) meter.recordStep();
    }
    writeReading(out, observed);
  }

  double haltingSpeed() const { return meter.settings.haltingSpeed; }

  void reseed(const string& future) const { generators::reseed(std::stoul(future), now()); }

  void writeWaits(json::Writer& out) const {
    out.add("{\"waits\":[");
    for (const auto& [wait, vehicles] : meter.waits()) {
      const auto& [signal, link, steps] = wait;
      out.item("{\"signal\":", signal, ",\"link\":", link, ",\"ms\":", steps * stepMs,
               ",\"vehicles\":", vehicles, "}");
    }
    out.add("]}");
  }

 private:
  const vector<string> signalIds = TrafficLight::getIDList();
  const long long stepMs = toMs(Simulation::getDeltaT());
  Meter meter;
  Approaches approaches{signalIds, meter, stepMs};
  StepClock clock;

  static long long toMs(double seconds) { return std::llround(seconds * 1000); }
  static long long now() { return toMs(Simulation::getTime()); }

  void writeReading(json::Writer& out, const vector<int>& observed) {
    out.add("{\"timeMs\":", now(), ",\"timeLost\":", meter.timeLost, ",\"teleports\":", meter.teleports,
            ",\"expected\":", Simulation::getMinExpectedNumber(), ",\"signals\":[");
    for (const SignalTotals& signal : meter.signals) {
      out.item("{\"queue\":", signal.queue, ",\"timeLost\":", signal.timeLost,
               ",\"waiting\":", signal.waiting, ",\"passed\":", signal.passed, "}");
    }
    out.add("],\"approaches\":[");
    approaches.write(out, observed);
    out.add("]}");
  }
};

[[noreturn]] static void serve(Channel& channel, Session& session) {
  string address = "@0";
  json::Writer& reply = channel.replies;
  session.describe(reply);
  channel.endReply();
  for (;;) {
    const vector<string> fields = channel.receive(address);
    const string& command = fields[1];
    if (command == "advance") {
      session.advance(reply, fields);
    } else if (command == "stretches") {
      sensors::stretches(reply, {fields.begin() + 2, fields.end()}, session.haltingSpeed());
    } else if (command == "fleet") {
      sensors::fleet(reply);
    } else if (command == "fork") {
      channel.flush();
      string failure;
      if (enterBranch(failure)) {
        address = "@" + fields.at(2);
        continue;
      }
      channel.forgetUnread();
      // The line break ends whatever a dying child left half written.
      reply.add("\n{\"ended\":", json::Text{failure}, "}");
    } else if (command == "reseed") {
      session.reseed(fields.at(2));
      reply.add("{}");
    } else if (command == "save") {
      Simulation::saveState(fields.at(2));
      reply.add("{}");
    } else if (command == "close") {
      session.writeWaits(reply);
      Simulation::close();
      channel.endReply();
      channel.flush();
      _exit(0);
    } else {
      // No destructors: in a branch they would only spend time, and flush the parent's buffers.
      _exit(command == "leave" ? 0 : 2);
    }
    channel.endReply();
  }
}

int main(int argc, char** argv) {
  dieWithParent();
  // Ctrl-C reaches every process of the terminal. The driver decides what happens.
  signal(SIGINT, SIG_IGN);
  signal(SIGUSR1, killBranch);
  Channel channel;
  try {
    if (argc < 4) return 2;
    Simulation::load(vector<string>(argv + 4, argv + argc));
    Session session({std::stod(argv[1]), std::stod(argv[2]), std::stoi(argv[3]) == 2});
    serve(channel, session);
  } catch (const std::exception& error) {
    channel.replies.add("\n{\"error\":", json::Text{error.what()}, "}\n");
    channel.flush();
    _exit(1);
  }
}
