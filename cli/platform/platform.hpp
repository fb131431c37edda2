// What the programs ask of the operating system. posix.cpp and windows.cpp each define it.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace netcore::cli::platform {

/// Set by SIGINT or SIGTERM, and on Windows by Ctrl-C, Ctrl-Break or closing the console.
inline std::atomic<bool> stop_signal_came = false;

/// Set by SIGHUP, once `catch_reload_signal` has been called.
inline std::atomic<bool> reload_signal_came = false;
void catch_reload_signal();

#ifdef _WIN32
inline constexpr bool has_socket_files = false;
#else
inline constexpr bool has_socket_files = true;
#endif
/// The files that `work` makes are for this user alone, from their first moment.
void with_private_files(const std::function<void()>& work);

/// Catches the stop signals, and has the standard streams carry UTF-8 and plain line feeds.
void prepare_process();
/// For a program with a window: closes the console that Windows opened for it alone.
void leave_own_console();

/// Opens a file, which it makes if need be, and locks it until it is closed. Null if another process holds it. Throws
/// std::system_error.
std::FILE* open_locked(const std::filesystem::path& path);

enum class UserFolder : std::uint8_t { settings, data };
/// Where this user's programs keep such files. Empty if there is no such place.
std::filesystem::path user_folder(UserFolder kind);

/// Throws std::runtime_error if the process cannot have this many open.
void allow_sockets(int count);
/// For a TCP socket that will listen: nobody else can bind its port, but a restart can at once.
void keep_port_to_self(std::intptr_t socket);
/// After a burst, the allocator might keep the pages for good.
void give_back_free_memory();

inline constexpr int killed_status = 137;
/// Runs a program to its end, and returns its exit status, or `killed_status`. On Windows no word may hold a quote.
int run_child(const std::vector<std::string>& command);
/// As `kill -9` would.
[[noreturn]] void kill_self();

}  // namespace netcore::cli::platform
