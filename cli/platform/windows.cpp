#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <share.h>
#include <winsock2.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "cli/platform/platform.hpp"

namespace netcore::cli::platform {
namespace {

BOOL WINAPI on_console_event(DWORD event) {
  stop_signal_came = true;
  // Once this returns, Windows ends the process. Until then `main` has a few seconds to stop in good order.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void prepare_process() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  static const UINT shells_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(shells_code_page); });
}

void catch_reload_signal() {}
void with_private_files(const std::function<void()>& work) { work(); }

void leave_own_console() {
  std::array<DWORD, 2> users{};
  if (GetConsoleProcessList(users.data(), static_cast<DWORD>(users.size())) == 1) FreeConsole();
}

std::FILE* open_locked(const std::filesystem::path& path) {
  std::FILE* const file = _wfsopen(path.c_str(), L"aN", _SH_DENYWR);
  if (file != nullptr || _doserrno == ERROR_SHARING_VIOLATION) return file;
  throw std::system_error{errno, std::generic_category(), "cannot lock " + path.string()};
}

std::filesystem::path user_folder(UserFolder kind) {
  const wchar_t* const folder = _wgetenv(kind == UserFolder::settings ? L"APPDATA" : L"LOCALAPPDATA");
  return folder != nullptr ? folder : L"";
}

void allow_sockets(int /*count*/) {}

void keep_port_to_self(std::intptr_t socket) {
  const BOOL yes = TRUE;
  setsockopt(static_cast<SOCKET>(socket), SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&yes),
             sizeof yes);
}

void give_back_free_memory() {}

int run_child(const std::vector<std::string>& command) {
  // The words are only joined by spaces.
  std::vector<std::string> words;
  std::vector<const char*> pointers;
  words.reserve(command.size());
  pointers.reserve(command.size() + 1);
  for (const std::string& word : command) pointers.push_back(words.emplace_back('"' + word + '"').c_str());
  pointers.push_back(nullptr);

  const std::intptr_t status = _spawnvp(_P_WAIT, command.front().c_str(), pointers.data());
  if (status == -1) throw std::system_error{errno, std::generic_category(), "cannot run " + command.front()};
  return static_cast<int>(status);
}

void kill_self() {
  TerminateProcess(GetCurrentProcess(), killed_status);
  std::abort();
}

}  // namespace netcore::cli::platform
