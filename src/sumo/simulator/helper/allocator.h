// `new` and `delete` for the whole process, SUMO included. A fork copies each page that it writes to,
// and malloc spreads SUMO's many small objects, and its own notes on them, over the whole heap. Here
// objects of one size lie side by side, and a freed one is the next to be used.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace allocator {

// All in bytes. Larger objects, and any that the arena has no room for, are left to malloc.
constexpr size_t ALIGNMENT = 16;
constexpr size_t LARGEST = 4096;
constexpr size_t SLAB = 16 << 10;
constexpr size_t ARENA = size_t(8) << 30;

// For objects of one size: those that were freed, and what is left of the latest slab.
struct Pool {
  void* freed;
  char* next;
  char* end;
};

inline thread_local Pool pools[LARGEST / ALIGNMENT + 1];
inline uint16_t poolOfSlab[ARENA / SLAB];
inline std::atomic<size_t> slabsUsed;
inline char* arena;

// These are only addresses, until they are written to.
inline char* reserveArena() {
  void* start = mmap(nullptr, ARENA, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
  // A city's step reads all over its memory, and is a quarter shorter with huge pages.
  madvise(start, ARENA, MADV_HUGEPAGE);
#endif
  return arena = static_cast<char*>(start);
}

inline bool addSlab(size_t pool) {
  static char* const start = reserveArena();
  const size_t slab = slabsUsed++;
  if (start == nullptr || slab >= ARENA / SLAB) return false;
  poolOfSlab[slab] = pool;
  pools[pool].next = start + slab * SLAB;
  pools[pool].end = pools[pool].next + SLAB;
  return true;
}

inline void* allocate(size_t bytes) {
  if (bytes > LARGEST) return malloc(bytes);
  const size_t index = (std::max(bytes, ALIGNMENT) + ALIGNMENT - 1) / ALIGNMENT;
  const size_t size = index * ALIGNMENT;
  Pool& pool = pools[index];
  if (void* object = pool.freed) {
    pool.freed = *static_cast<void**>(object);
    return object;
  }
  if (size_t(pool.end - pool.next) < size && !addSlab(index)) return malloc(size);
  pool.next += size;
  return pool.next - size;
}

inline void release(void* object) {
  const size_t offset = uintptr_t(object) - uintptr_t(arena);
  if (arena == nullptr || offset >= ARENA) return free(object);
  Pool& pool = pools[poolOfSlab[offset / SLAB]];
  *static_cast<void**>(object) = pool.freed;
  pool.freed = object;
}

}  // namespace allocator

// The forms for arrays call these.
void* operator new(size_t bytes) {
  if (void* object = allocator::allocate(bytes)) return object;
  throw std::bad_alloc();
}

void operator delete(void* object) noexcept { allocator::release(object); }
void operator delete(void* object, size_t) noexcept { allocator::release(object); }
