#include "record/system.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <utility>

#include "platform/windows/system.hpp"
// It needs the headers above.
#include <tlhelp32.h>

// The pointers through which this program calls these functions.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" decltype(&FlushFileBuffers) __imp_FlushFileBuffers;
extern "C" decltype(&WriteFile) __imp_WriteFile;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace record_test {
namespace {

using netcore::platform::OwnedHandle;

constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();
std::atomic<std::uint64_t> largest_file = no_limit;

// Returns the function that it replaces.
template <class Function>
Function* redirect(Function*& pointer, Function* to) {
  DWORD before = 0;
  VirtualProtect(static_cast<void*>(&pointer), sizeof pointer, PAGE_READWRITE, &before);
  return std::exchange(pointer, to);
}

BOOL WINAPI flush(HANDLE file) {
  std::array<wchar_t, 1024> path{};
  GetFinalPathNameByHandleW(file, path.data(), static_cast<DWORD>(path.size()), 0);
  const bool synced = on_sync(&path[std::wstring_view{LR"(\\?\)"}.size()]);
  SetLastError(ERROR_WRITE_FAULT);
  return synced ? TRUE : FALSE;
}

BOOL WINAPI write_within_limit(HANDLE file, const void* bytes, DWORD size, DWORD* written, OVERLAPPED* place);

[[maybe_unused]] const auto real_flush = redirect(__imp_FlushFileBuffers, flush);
const auto real_write = redirect(__imp_WriteFile, write_within_limit);

BOOL WINAPI write_within_limit(HANDLE file, const void* bytes, DWORD size, DWORD* written, OVERLAPPED* place) {
  const std::uint64_t room =
      place == nullptr ? no_limit : largest_file - std::min<std::uint64_t>(largest_file, place->Offset);
  if (room > 0) return real_write(file, bytes, static_cast<DWORD>(std::min<std::uint64_t>(size, room)), written, place);
  SetLastError(ERROR_DISK_FULL);
  return FALSE;
}

}  // namespace

Limit full_disk(std::uintmax_t size) {
  largest_file = size;
  return Limit{[] { largest_file = no_limit; }};
}

Limit open_file_limit(unsigned /*files*/) {
  return Limit{[] {}};
}

std::uint64_t file_number(const std::filesystem::path& path) {
  const OwnedHandle file{CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                     OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr),
                         CloseHandle};
  BY_HANDLE_FILE_INFORMATION facts{};
  GetFileInformationByHandle(file.get(), &facts);
  return std::uint64_t{facts.nFileIndexHigh} << 32U | facts.nFileIndexLow;
}

std::ptrdiff_t count_threads() {
  const OwnedHandle all{CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0), CloseHandle};
  std::ptrdiff_t count = 0;
  THREADENTRY32 thread{.dwSize = sizeof thread};
  for (BOOL more = Thread32First(all.get(), &thread); more != 0; more = Thread32Next(all.get(), &thread)) {
    if (thread.th32OwnerProcessID == GetCurrentProcessId()) ++count;
  }
  return count;
}

}  // namespace record_test
