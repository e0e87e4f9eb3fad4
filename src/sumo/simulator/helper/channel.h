// The line protocol on descriptor 3. helper-process.ts describes it.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <vector>

#include "json.h"

constexpr int CHANNEL_FD = 3;

class Channel {
 public:
  json::Writer replies;

  // The tab-separated fields of the next line that starts with `address`. Other lines were meant
  // for a branch that died before reading them. Exits when the driver is gone.
  std::vector<std::string> receive(const std::string& address) {
    for (;;) {
      std::vector<std::string> fields = split(nextLine());
      if (fields.size() > 1 && fields[0] == address) return fields;
    }
  }

  // Ends the reply that has been written to `replies`. It is sent when no request is left to read.
  void endReply() { replies.add("\n"); }

  void flush() {
    std::string& unsent = replies.written;
    for (size_t sent = 0; sent < unsent.size();) {
      const ssize_t count = write(CHANNEL_FD, unsent.data() + sent, unsent.size() - sent);
      if (count < 0 && errno != EINTR) _exit(0);
      if (count > 0) sent += count;
    }
    unsent.clear();
  }

  // What a parent had read before it forked, its child has used.
  void forgetUnread() { unread.clear(); }

 private:
  std::string unread;

  std::string nextLine() {
    size_t end;
    while ((end = unread.find('\n')) == std::string::npos) {
      flush();
      char chunk[4096];
      const ssize_t count = read(CHANNEL_FD, chunk, sizeof chunk);
      if (count == 0 || (count < 0 && errno != EINTR)) _exit(0);
      if (count > 0) unread.append(chunk, count);
    }
    std::string line = unread.substr(0, end);
    unread.erase(0, end + 1);
    return line;
  }

  static std::vector<std::string> split(const std::string& line) {
    std::vector<std::string> fields(1);
    for (const char character : line) {
      if (character == '\t') fields.emplace_back();
      else fields.back() += character;
    }
    return fields;
  }
};
