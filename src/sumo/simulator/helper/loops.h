// What the stage's induction loops have seen lately. traci/loops.ts keeps the same record.
#pragma once

#include <libsumo/InductionLoop.h>

#include <algorithm>
#include <string>
#include <vector>

#include "json.h"

class Loops {
 public:
  explicit Loops(size_t signals) : bySignal(signals) {}

  // In milliseconds: how long a count is remembered, and the shortest time without a vehicle that is a gap.
  long long memoryMs = 0;
  long long gapMs = 0;

  void add(int signal, const std::string& id) { bySignal.at(signal).push_back({id}); }

  void recordStep(long long nowMs, long long stepMs) {
    for (auto& own : bySignal) {
      for (Loop& loop : own) {
        // Listing a loop's vehicles walks all that it has counted, and most loops are idle.
        if (libsumo::InductionLoop::getTimeSinceDetection(loop.id) * 1000 > 2 * stepMs) loop.present.clear();
        else record(loop, libsumo::InductionLoop::getLastStepVehicleIDs(loop.id), nowMs, stepMs);
      }
    }
  }

  // Writes the items of a list: each is a `LoopReading` of simulator.ts.
  void write(json::Writer& out, int signal, long long nowMs) const {
    for (const Loop& loop : bySignal[signal]) {
      const bool isBusy = loop.coveredAtMs >= 0 && nowMs - loop.coveredAtMs < gapMs;
      out.item("{\"presenceMs\":", loop.present.empty() ? 0 : nowMs - loop.coveredSinceMs,
               ",\"busyMs\":", isBusy ? nowMs - loop.busySinceMs : 0, ",\"countedMs\":[");
      for (const long long timeMs : loop.countedAtMs) {
        if (nowMs - timeMs < memoryMs) out.item(nowMs - timeMs);
      }
      out.add("]}");
    }
  }

 private:
  struct Loop {
    std::string id;
    std::vector<std::string> present = {};
    std::vector<long long> countedAtMs = {};
    long long coveredAtMs = -1;  // the latest step with a vehicle on it
    long long coveredSinceMs = 0;
    long long busySinceMs = 0;  // the end of the latest gap
  };

  std::vector<std::vector<Loop>> bySignal;

  void record(Loop& loop, std::vector<std::string> present, long long nowMs, long long stepMs) const {
    if (!present.empty()) {
      if (loop.present.empty()) loop.coveredSinceMs = nowMs - stepMs;
      if (loop.coveredAtMs < 0 || nowMs - loop.coveredAtMs > gapMs) loop.busySinceMs = nowMs - stepMs;
      loop.coveredAtMs = nowMs;
    }
    auto& counted = loop.countedAtMs;
    for (const std::string& id : present) {
      if (std::find(loop.present.begin(), loop.present.end(), id) == loop.present.end()) counted.push_back(nowMs);
    }
    while (!counted.empty() && nowMs - counted.front() >= memoryMs) counted.erase(counted.begin());
    loop.present = std::move(present);
  }
};
