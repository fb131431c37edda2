"""The ABI check must fail for each way to break a released program, and for no other change."""

import unittest

import abi
from c_header import HEADER, read_header


def breaks_after(old: str, new: str) -> list[str]:
    text = HEADER.read_text(encoding="utf-8")
    assert old in text, old
    return list(abi.breaks(abi.facts_of(read_header(text)), read_header(text.replace(old, new, 1))))


class Abi(unittest.TestCase):
    def test_a_change_is_named(self) -> None:
        for old, new, culprit in [
            ("netcore_replay_seek(netcore_handle replay, int64_t", "netcore_replay_seek(netcore_handle replay, int32_t",
             "netcore_replay_seek"),
            ("NETCORE_API void netcore_free(void* memory);", "", "netcore_free"),
            ("NETCORE_MODE_BOTH = 3", "NETCORE_MODE_BOTH = 4", "NETCORE_MODE_BOTH"),
            ("  int32_t max_rooms;", "  uint32_t max_rooms;", "netcore_server_options.max_rooms"),
            ("  double connect_timeout;", "  double first;\n  double connect_timeout;", "netcore_client_options.first"),
            ("} netcore_tuning;", "  bool in_padding;\n} netcore_tuning;", "netcore_tuning.in_padding"),
            ("} netcore_presence;", "  double unsized;\n} netcore_presence;", "netcore_presence"),
            ("void* to, float share", "void* to, double share", "netcore_blend_hook"),
        ]:
            with self.subTest(culprit):
                self.assertIn(culprit, [fault.split()[0] for fault in breaks_after(old, new)])

    def test_additions_pass(self) -> None:
        self.assertEqual(breaks_after("} netcore_client_options;", "  double more;\n} netcore_client_options;"), [])
        self.assertEqual(breaks_after("NETCORE_API void", "NETCORE_API void netcore_more(void);\nNETCORE_API void"), [])

    def test_a_declaration_that_cannot_be_read_is_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "union"):
            breaks_after("NETCORE_API void", "union netcore_odd { int one; };\nNETCORE_API void")


if __name__ == "__main__":
    unittest.main()
