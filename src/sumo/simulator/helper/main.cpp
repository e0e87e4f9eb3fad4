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
#include "loops.h"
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
    writeReading(out, {}, false);
    out.add("}");
  }

  // Fields: address, "kerbs", then a signal, a link, a walking area and a crossing for each.
  void addKerbs(const vector<string>& fields) {
    for (size_t field = 2; field + 3 < fields.size(); field += 4) {
      meter.kerbs.push_back(
          {std::stoi(fields[field]), std::stoi(fields[field + 1]), fields[field + 2], fields[field + 3]});
    }
  }

  // Fields: address, "loops", the milliseconds of memory and of a gap, then a signal and an id for each.
  void addLoops(const vector<string>& fields) {
    loops.memoryMs = std::stoll(fields.at(2));
    loops.gapMs = std::stoll(fields.at(3));
    for (size_t field = 4; field + 1 < fields.size(); field += 2) loops.add(std::stoi(fields[field]), fields[field + 1]);
  }

  // Fields: address, "advance", milliseconds, 1 or 0 for whether to read loops, then "INDEX=STATE" to
  // set a signal's lights before stepping, or "INDEX" to observe it afterwards.
  void advance(json::Writer& out, const vector<string>& fields) {
    vector<int> observed;
    for (size_t field = 4; field < fields.size(); field++) {
      const int signal = std::stoi(fields[field]);
      const size_t equals = fields[field].find('=');
      if (equals == string::npos) observed.push_back(signal);
      else TrafficLight::setRedYellowGreenState(signalIds.at(signal), fields[field].substr(equals + 1));
    }
    const long long until = std::stoll(fields.at(2));
    const bool keepsLoops = fields.at(3) == "1";
    while (now() < until) {
      clock.time([] { Simulation::step(); });
      if (meter.settings.range > 0) meter.recordStep();
      if (meter.settings.range > 0 && keepsLoops) loops.recordStep(meter.nowMs, stepMs);
    }
    writeReading(out, observed, keepsLoops);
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

  void writeCalls(json::Writer& out) const {
    out.add("{\"calls\":[");
    for (const Call& call : meter.calls.all) {
      out.item("{\"signal\":", call.signal, ",\"link\":", call.link, ",\"fromMs\":", call.fromMs,
               ",\"untilMs\":", call.untilMs, "}");
    }
    out.add("]}");
  }

 private:
  const vector<string> signalIds = TrafficLight::getIDList();
  const long long stepMs = toMs(Simulation::getDeltaT());
  Meter meter;
  Approaches approaches{signalIds, meter, stepMs};
  Loops loops{signalIds.size()};
  StepClock clock;

  static long long toMs(double seconds) { return std::llround(seconds * 1000); }
  static long long now() { return toMs(Simulation::getTime()); }

  static void writeLosses(json::Writer& out, const Losses& losses) {
    out.add(",\"timeLost\":", losses.timeLost, ",\"busLost\":", losses.busLost, ",\"riderLost\":", losses.riderLost,
            ",\"pedestrianLost\":", losses.pedestrianLost);
  }

  void writeReading(json::Writer& out, const vector<int>& observed, bool withLoops) {
    out.add("{\"timeMs\":", now());
    writeLosses(out, meter.losses);
    out.add(",\"teleports\":", meter.teleports, ",\"expected\":", Simulation::getMinExpectedNumber(), ",\"signals\":[");
    for (const SignalTotals& signal : meter.signals) {
      out.item("{\"queue\":", signal.queue, ",\"waiting\":", signal.waiting, ",\"passed\":", signal.passed);
      writeLosses(out, signal);
      out.add("}");
    }
    out.add("],\"approaches\":[");
    approaches.write(out, observed, withLoops ? &loops : nullptr);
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
    } else if (command == "standing") {
      sensors::standing(reply, std::stod(fields.at(2)), std::stod(fields.at(3)));
    } else if (command == "calls") {
      session.writeCalls(reply);
    } else if (command == "kerbs") {
      session.addKerbs(fields);
      reply.add("{}");
    } else if (command == "loops") {
      session.addLoops(fields);
      reply.add("{}");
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
    const int generator = std::stoi(argv[3]);
    Session session({std::stod(argv[1]), std::stod(argv[2]), generator == 2, generator == 2 || generator == 3});
    serve(channel, session);
  } catch (const std::exception& error) {
    channel.replies.add("\n{\"error\":", json::Text{error.what()}, "}\n");
    channel.flush();
    _exit(1);
  }
}
