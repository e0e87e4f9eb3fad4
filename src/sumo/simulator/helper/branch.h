// Forking the simulation. The child takes over the channel and the parent sleeps until it ends, so
// a process never has more than one live child.
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "channel.h"

// A closed channel already ends an idle process. This ends a busy one too.
inline void dieWithParent() {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

inline volatile sig_atomic_t liveBranch = 0;

// The driver asks for this, with a signal, when it has waited too long for a branch.
inline void killBranch(int) {
  if (liveBranch > 0) kill(liveBranch, SIGKILL);
}

inline bool isInput(int fd) {
  struct stat file;
  return (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY && fstat(fd, &file) == 0 && S_ISREG(file.st_mode);
}

// Opens the file a second time, at the same position. A copy made with dup would share the position.
inline void reopen(int fd) {
#ifdef __APPLE__
  char path[PATH_MAX];
  if (fcntl(fd, F_GETPATH, path) < 0) _exit(1);
  const int own = open(path, O_RDONLY);
#else
  const int own = open(("/proc/self/fd/" + std::to_string(fd)).c_str(), O_RDONLY);
#endif
  if (own < 0 || lseek(own, lseek(fd, 0, SEEK_CUR), SEEK_SET) < 0 || dup2(own, fd) < 0) _exit(1);
  close(own);
}

// The parent lists them: in each new process the system would have to build the folder afresh.
inline std::vector<int> openFiles() {
  std::vector<int> files;
  DIR* folder = opendir("/dev/fd");
  if (folder == nullptr) throw std::runtime_error("/dev/fd cannot be read");
  while (const dirent* entry = readdir(folder)) {
    const int fd = atoi(entry->d_name);
    if (entry->d_name[0] != '.' && fd != CHANNEL_FD && fd != dirfd(folder)) files.push_back(fd);
  }
  closedir(folder);
  return files;
}

// A child shares its parent's open files and their positions. It would take the routes that it reads
// away from its parent, and write into its outputs.
inline void detachFrom(const std::vector<int>& files) {
  const int null = open("/dev/null", O_RDWR);
  if (null < 0) _exit(1);
  for (const int fd : files) {
    if (isInput(fd)) reopen(fd);
    else dup2(null, fd);
  }
  close(null);
}

// Returns true in the child. Returns false in the parent once the child has ended, with `failure`
// left empty if it ended as it was asked to.
inline bool enterBranch(std::string& failure) {
  const std::vector<int> files = openFiles();
  const pid_t child = fork();
  if (child == 0) {
    dieWithParent();
    detachFrom(files);
    return true;
  }
  if (child < 0) {
    failure = std::string("could not fork: ") + strerror(errno);
    return false;
  }
  int status = 0;
  liveBranch = child;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  liveBranch = 0;
  if (WIFSIGNALED(status)) failure = "ended by signal " + std::to_string(WTERMSIG(status));
  else if (WEXITSTATUS(status) != 0) failure = "exit status " + std::to_string(WEXITSTATUS(status));
  return false;
}
