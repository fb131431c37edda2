#include "platform/file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <utility>

#include "platform/windows/system.hpp"
// It needs the headers above.
#include <sddl.h>

namespace netcore::platform {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

constexpr std::size_t largest_transfer = std::size_t{1} << 30U;

[[noreturn]] void throw_error(const char* verb, const std::string& path, std::error_code cause = last_error()) {
  throw std::system_error{cause, std::string{"cannot "} + verb + " " + path};
}

// Shared with all, so that as on POSIX an open file can be read, renamed and removed. It opens folders too.
HANDLE open_shared(const std::string& path, DWORD rights, DWORD disposition, void* security = nullptr) {
  SECURITY_ATTRIBUTES attributes{sizeof attributes, security, FALSE};
  const HANDLE handle =
      CreateFileW(std::filesystem::path{path}.c_str(), rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  &attributes, disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return handle == INVALID_HANDLE_VALUE ? nullptr : handle;
}

// Gives this process's user all rights, and inherits none for others from the folder. Null if it fails.
LocalMemory security_for_owner() {
  alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> token{};
  DWORD size = sizeof token;
  char* user = nullptr;
  void* security = nullptr;
  if (GetTokenInformation(GetCurrentProcessToken(), TokenUser, token.data(), size, &size) != 0 &&
      ConvertSidToStringSidA(static_cast<TOKEN_USER*>(static_cast<void*>(token.data()))->User.Sid, &user) != 0) {
    const LocalMemory owner{user, LocalFree};
    const std::string rule = std::string{"D:P(A;;FA;;;"} + user + ')';
    ConvertStringSecurityDescriptorToSecurityDescriptorA(rule.c_str(), SDDL_REVISION_1, &security, nullptr);
  }
  return {security, LocalFree};
}

DWORD disposition_for(File::Access access) {
  switch (access) {
    case File::Access::create: return CREATE_NEW;
    case File::Access::overwrite: return CREATE_ALWAYS;
    default: return OPEN_EXISTING;
  }
}

OVERLAPPED at(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return place;
}

DWORD transfer_size(std::size_t wanted) { return static_cast<DWORD>(std::min(wanted, largest_transfer)); }

bool is_folder(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION facts{};
  return GetFileInformationByHandle(handle, &facts) != 0 && (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

// The same under all its names.
std::optional<std::string> identity_of(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION facts{};
  if (GetFileInformationByHandle(handle, &facts) == 0) return std::nullopt;
  return std::to_string(facts.dwVolumeSerialNumber) + '-' + std::to_string(facts.nFileIndexHigh) + '-' +
         std::to_string(facts.nFileIndexLow);
}

// A device, or a folder on some file systems, has nothing to sync.
bool flush(HANDLE handle) {
  return FlushFileBuffers(handle) != 0 || GetFileType(handle) != FILE_TYPE_DISK || is_folder(handle);
}

}  // namespace

struct File::Handle {
  OwnedHandle file{nullptr, CloseHandle};
  OwnedHandle folder_lock{nullptr, CloseHandle};
};

File::File(std::string path, Access access, Readers readers)
    : path_{std::move(path)}, handle_{std::make_unique<Handle>()} {
  const bool is_private = readers == Readers::owner && disposition_for(access) != OPEN_EXISTING;
  const LocalMemory security = is_private ? security_for_owner() : LocalMemory{nullptr, LocalFree};
  if (is_private && !security) throw_error("open", path_);
  const DWORD rights = access == Access::read ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE;
  handle_->file.reset(open_shared(path_, rights, disposition_for(access), security.get()));
  if (!handle_->file) throw_error("open", path_);
  if (access != Access::read && is_folder(handle_->file.get())) {
    throw_error("open", path_, make_error_code(std::errc::is_a_directory));
  }
}

File::File(File&& other) noexcept = default;
File& File::operator=(File&& other) noexcept = default;
File::~File() = default;

std::uint64_t File::size() const {
  const HANDLE file = handle_->file.get();
  if (GetFileType(file) != FILE_TYPE_DISK) throw_error("read", path_, make_error_code(std::errc::invalid_seek));
  if (is_folder(file)) throw_error("read", path_, make_error_code(std::errc::is_a_directory));
  LARGE_INTEGER size{};
  if (GetFileSizeEx(file, &size) == 0) throw_error("read", path_);
  return static_cast<std::uint64_t>(size.QuadPart);
}

ByteView File::read_at(std::uint64_t offset, std::span<std::byte> buffer) const {
  std::size_t done = 0;
  while (done < buffer.size()) {
    OVERLAPPED place = at(offset + done);
    DWORD count = 0;
    if (ReadFile(handle_->file.get(), &buffer[done], transfer_size(buffer.size() - done), &count, &place) == 0 &&
        GetLastError() != ERROR_HANDLE_EOF) {
      const std::error_code cause = last_error();
      throw_error("read", path_, is_folder(handle_->file.get()) ? make_error_code(std::errc::is_a_directory) : cause);
    }
    if (count == 0) break;
    done += count;
  }
  return buffer.first(done);
}

void File::write_at(std::uint64_t offset, ByteView bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    OVERLAPPED place = at(offset + done);
    DWORD count = 0;
    if (WriteFile(handle_->file.get(), &bytes[done], transfer_size(bytes.size() - done), &count, &place) == 0) {
      throw_error("write", path_);
    }
    done += count;
  }
}

void File::truncate(std::uint64_t size) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  if (SetFileInformationByHandle(handle_->file.get(), FileEndOfFileInfo, &end, sizeof end) == 0) {
    throw_error("shorten", path_);
  }
}

void File::sync() const {
  if (!flush(handle_->file.get())) throw_error("sync", path_);
}

bool File::try_lock() {
  const HANDLE file = handle_->file.get();
  if (is_folder(file)) {
    // A folder cannot be locked, so an event that is named after it stands in.
    const std::string name = "Global\\netcore-folder-" + identity_of(file).value_or("");
    OwnedHandle event{CreateEventA(nullptr, FALSE, FALSE, name.c_str()), CloseHandle};
    if (GetLastError() == ERROR_ALREADY_EXISTS || GetLastError() == ERROR_ACCESS_DENIED) return false;
    if (!event) throw_error("lock", path_);
    handle_->folder_lock = std::move(event);
    return true;
  }
  // A lock also keeps others from reading, so it covers a byte that no file has.
  OVERLAPPED place = at(std::uint64_t{1} << 62U);
  if (LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) != 0) return true;
  if (GetLastError() != ERROR_LOCK_VIOLATION) throw_error("lock", path_);
  return false;
}

bool File::is_at_its_path() const {
  const OwnedHandle named{open_shared(path_, FILE_READ_ATTRIBUTES, OPEN_EXISTING), CloseHandle};
  return named && identity_of(named.get()) == identity_of(handle_->file.get());
}

void sync(const std::string& path) {
  // Only one who may write can sync. What this user may not write holds nothing of this user's.
  const OwnedHandle file{open_shared(path, FILE_APPEND_DATA, OPEN_EXISTING), CloseHandle};
  if (!file && GetLastError() == ERROR_ACCESS_DENIED) return;
  if (!file) throw_error("open", path);
  if (!flush(file.get())) throw_error("sync", path);
}

bool is_network_share(const std::string& path) { return path.size() > 2 && path.find_first_not_of("\\/") == 2; }

void rename(const std::string& from, const std::string& to) {
  const std::filesystem::path source{from};
  const std::filesystem::path target{to};
  // A virus scanner or the search index may hold a new file for a moment.
  for (int tries_left = 20; MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) == 0; --tries_left) {
    const bool is_held = GetLastError() == ERROR_SHARING_VIOLATION || GetLastError() == ERROR_ACCESS_DENIED;
    if (!is_held || tries_left == 0) throw_error("rename", from);
    Sleep(25);
  }
}

std::uint64_t open_file_limit() { return std::uint64_t{1} << 24U; }

}  // namespace netcore::platform
