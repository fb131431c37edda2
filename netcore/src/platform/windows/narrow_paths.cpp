// In g++ 12.2, which is Debian 12's MinGW, std::filesystem::path writes UTF-8 but reads Latin-1 (GCC's bug 95048), so
// no path outside ASCII survives it. There the linker sends that conversion here, for netcore and its game alike.
#ifdef NETCORE_NARROW_TO_WIDE

#include <codecvt>
#include <cwchar>

extern "C" std::codecvt_base::result NETCORE_NARROW_TO_WIDE(const void* /*facet*/, std::mbstate_t& state,
                                                            const char* from, const char* from_end,
                                                            const char*& from_next, wchar_t* to, wchar_t* to_end,
                                                            wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>{}.in(state, from, from_end, from_next, to, to_end, to_next);
}

#endif
