// When somebody has been waiting for each link. traci/calls.ts keeps the same record.
#pragma once

#include <vector>

struct Call {
  int signal;
  int link;
  long long fromMs;
  long long untilMs;
};

class Calls {
 public:
  explicit Calls(size_t signals) : latest(signals) {}

  // Somebody waits for a link in the step that ends at `nowMs`.
  void place(int signal, int link, long long nowMs, long long stepMs) {
    if (link < 0) return;  // a train at a level crossing
    std::vector<int>& own = latest[signal];
    if (link >= int(own.size())) own.resize(link + 1, -1);
    if (own[link] >= 0 && all[own[link]].untilMs >= nowMs - stepMs) {
      all[own[link]].untilMs = nowMs;
      return;
    }
    own[link] = all.size();
    all.push_back({signal, link, nowMs - stepMs, nowMs});
  }

  // For how long somebody has been waiting without a break, or 0.
  long long lastedMs(int signal, int link, long long nowMs) const {
    const std::vector<int>& own = latest[signal];
    if (link >= int(own.size()) || own[link] < 0 || all[own[link]].untilMs < nowMs) return 0;
    return nowMs - all[own[link]].fromMs;
  }

  std::vector<Call> all;

 private:
  std::vector<std::vector<int>> latest;  // by signal and link, a place in `all`
};
