#include "support/system.hpp"

#define WIN32_LEAN_AND_MEAN
#include <aclapi.h>
#include <windows.h>

#include <bit>
#include <cstring>
#include <memory>
#include <system_error>

namespace test_support {
namespace {

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

constexpr UINT killed_status = 137;

template <class Function>
Function* find_function(const char* library, const char* name) {
  return std::bit_cast<Function*>(GetProcAddress(GetModuleHandleA(library), name));
}

// Backslashes count only before a quote.
std::string command_line_of(const Arguments& words) {
  std::string line;
  for (const std::string& word : words) {
    line += '"';
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\').append("\" ");
  }
  return line;
}

std::string block_of(const Environment& changes) {
  std::string block;
  const std::unique_ptr<char, decltype(&FreeEnvironmentStringsA)> own{GetEnvironmentStrings(), FreeEnvironmentStringsA};
  for (const char* entry = own.get(); *entry != '\0'; entry += std::strlen(entry) + 1) {
    const std::string variable = entry;
    if (!changes.contains(variable.substr(0, variable.find('=')))) block += variable + '\0';
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) block.append(name).append("=").append(value) += '\0';
  }
  return block;
}

OwnedHandle open_for_child(const std::string& path, DWORD rights) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return {CreateFileA(path.c_str(), rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                      OPEN_ALWAYS, 0, nullptr),
          CloseHandle};
}

// Its processes end when this one does.
HANDLE children() {
  static const HANDLE job = [] {
    const HANDLE made = CreateJobObjectA(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return made;
  }();
  return job;
}

// As a console does it, but for one process: on a new thread of that process.
void press(HANDLE process, std::uintptr_t event) {
  auto* const deliver = find_function<DWORD WINAPI(void*)>("kernelbase.dll", "CtrlRoutine");
  CloseHandle(CreateRemoteThread(process, nullptr, 0, deliver, std::bit_cast<void*>(event), 0, nullptr));
}

}  // namespace

Child start_child(ChildPlan plan) {
  const OwnedHandle input = open_for_child("NUL", GENERIC_READ);
  const OwnedHandle output = open_for_child(plan.output_file, GENERIC_WRITE);
  const OwnedHandle errors = open_for_child(plan.error_file, GENERIC_WRITE);
  STARTUPINFOA streams{.cb = sizeof streams,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = input.get(),
                       .hStdOutput = output.get(),
                       .hStdError = errors.get()};
  PROCESS_INFORMATION started{};
  SetConsoleCtrlHandler(nullptr, FALSE);  // Or a child would inherit that Ctrl-C is ignored.
  if (CreateProcessA(nullptr, command_line_of(plan.command).data(), nullptr, nullptr, TRUE, DETACHED_PROCESS,
                     block_of(plan.environment).data(), plan.working_dir.empty() ? nullptr : plan.working_dir.c_str(),
                     &streams, &started) == 0) {
    throw std::system_error{static_cast<int>(GetLastError()), std::system_category(), plan.command.front()};
  }
  AssignProcessToJobObject(children(), started.hProcess);
  CloseHandle(started.hThread);
  return std::bit_cast<Child>(started.hProcess);
}

void signal_child(Child child, Signal signal) {
  const auto process = std::bit_cast<HANDLE>(child);
  switch (signal) {
    case Signal::interrupt: press(process, CTRL_C_EVENT); break;
    case Signal::terminate: press(process, CTRL_BREAK_EVENT); break;
    case Signal::kill: TerminateProcess(process, killed_status); break;
    case Signal::pause: find_function<LONG WINAPI(HANDLE)>("ntdll.dll", "NtSuspendProcess")(process); break;
    case Signal::resume: find_function<LONG WINAPI(HANDLE)>("ntdll.dll", "NtResumeProcess")(process); break;
  }
}

std::optional<int> reap_child(Child child, bool wait) {
  const auto process = std::bit_cast<HANDLE>(child);
  if (WaitForSingleObject(process, wait ? INFINITE : 0) != WAIT_OBJECT_0) return std::nullopt;
  DWORD status = 0;
  GetExitCodeProcess(process, &status);
  CloseHandle(process);
  return static_cast<int>(status);
}

bool is_private(const std::string& path) {
  ACL* rules = nullptr;
  void* security = nullptr;
  GetNamedSecurityInfoA(path.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &rules, nullptr,
                        &security);
  const std::unique_ptr<void, decltype(&LocalFree)> owner{security, LocalFree};
  if (rules == nullptr) return false;
  for (DWORD index = 0; index < rules->AceCount; ++index) {
    void* rule = nullptr;
    GetAce(rules, index, &rule);
    void* const who = &static_cast<ACCESS_ALLOWED_ACE*>(rule)->SidStart;
    for (const auto group : {WinWorldSid, WinAuthenticatedUserSid, WinBuiltinUsersSid, WinBuiltinAdministratorsSid}) {
      if (IsWellKnownSid(who, group) != 0) return false;
    }
  }
  return true;
}

}  // namespace test_support
