// For the benchmark: adds the nanoseconds of processor time that SUMO's own steps take, in every
// process, to the 64-bit counter in the file that GREENFORK_STEP_CLOCK names.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <ctime>

class StepClock {
 public:
  StepClock() {
    const char* path = getenv("GREENFORK_STEP_CLOCK");
    const int fd = path == nullptr ? -1 : open(path, O_RDWR);
    if (fd < 0) return;
    void* memory = mmap(nullptr, sizeof *total, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory != MAP_FAILED) total = static_cast<std::atomic<int64_t>*>(memory);
    close(fd);
  }

  template <typename Step>
  void time(Step step) {
    if (total == nullptr) return step();
    const int64_t start = used();
    step();
    *total += used() - start;
  }

 private:
  std::atomic<int64_t>* total = nullptr;

  // Unlike the wall clock, this leaves out the threads of Node that take the core in mid-step.
  static int64_t used() {
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return int64_t(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
  }
};
