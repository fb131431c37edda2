"""The page in Chromium, with a native server and bots. scripts/web runs this in a network namespace of its own."""

import re
import socket
import subprocess
import sys
import unittest

from harness import HOST, ROOT, SITE, Line, Programs, eventually, lines_in

TILE = 65536
MARKUP = "<img src=x onerror=alert(1)>%s%n"
BOTH = {"frame", "state"}


def own_place(line: Line) -> list[int]:
    place: list[int] = line["walkers"].get(str(line["player"]), [])
    return place


def is_listening(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class Size(unittest.TestCase):
    def test_the_page_is_at_most_two_megabytes_compressed(self) -> None:
        sizes = [(SITE / f"{file.name}.gz").stat().st_size for file in SITE.iterdir() if file.suffix != ".gz"]
        self.assertIn(SITE / "walk.wasm", list(SITE.iterdir()))
        self.assertLessEqual(sum(sizes), 2_000_000)


class Play(Programs):
    def walk_across(self, start_walking: str) -> None:
        """Toward the middle of a field of 40 tiles, with the keys or the stick, until the server has confirmed it."""
        x = own_place(self.page.wait_for(own_place, "my walker"))[0]
        sign = 1 if x < 20 * TILE else -1
        key = ("KeyD", 68) if sign > 0 else ("KeyA", 65)
        if start_walking == "keys":
            self.page.key("keyDown", *key)
        else:
            stick = self.page.centre_of("stick")
            self.page.touch("touchStart", stick)
            self.page.touch("touchMove", (stick[0] + 40 * sign, stick[1]))
        self.page.wait_for(lambda line: (own_place(line)[0] - x) * sign > 3 * TILE, "my walker move")
        if start_walking == "keys":
            self.page.key("keyUp", *key)
        else:
            self.page.touch("touchEnd")

    def wait_for_server_ticks(self, ticks: int) -> None:
        def newest() -> int:
            return int(lines_in((self.folder / "bots").read_text())[-1]["tick"])

        end = newest() + ticks
        eventually(lambda: newest() >= end, f"{ticks} ticks of the server")

    def test_a_guest_opens_the_link_walks_switches_modes_and_comes_back(self) -> None:
        link = self.serve("--map", "open:40", "--seat-expiry", 20)
        self.add_bots("--room", "friends", "--count", 3)
        page = self.page
        page.open(link + "&room=friends")
        page.wait_for_picture(feeds=BOTH)
        seat = page.play(1)["player"]

        self.walk_across("keys")
        for digit, feeds in (("1", {"frame"}), ("2", {"state"}), ("3", BOTH)):
            page.press(f"Digit{digit}", ord(digit))
            page.wait_for_picture(feeds=feeds)
            page.play(20)

        # Hidden for longer than a seat waits for a player who has dropped.
        game_tab = page.driver.current_window_handle
        page.value("document.addEventListener('visibilitychange', () => window.wasHidden ||= document.hidden)")
        page.driver.switch_to.new_window("tab")
        self.wait_for_server_ticks(20 * 27)
        page.driver.switch_to.window(game_tab)
        self.assertTrue(page.value("window.wasHidden"))
        before = page.play(20)
        self.assertEqual(before["player"], seat)

        # Frozen, as a phone does it, until the server has given the link up.
        dropped = self.log.read_text().count("player_dropped")
        page.command("Page.setWebLifecycleState", state="frozen")
        eventually(lambda: self.log.read_text().count("player_dropped") > dropped, "the server drop the page")
        page.command("Page.setWebLifecycleState", state="active")
        page.driver.switch_to.new_window("tab")
        page.driver.switch_to.window(game_tab)
        after = page.wait_for(lambda line: line["reconnects"] > before["reconnects"], "the page reconnect")
        self.assertEqual(after["player"], seat)
        self.walk_across("keys")
        self.assert_agrees_with_bots(page.trace(), least_ticks=100)

        page.driver.refresh()
        self.assertEqual(page.play(1)["player"], seat)
        # Chromium closes the WebSocket of a page that it freezes, and says so.
        self.assertEqual([error for error in page.errors() if "Page entered Back-Forward Cache" not in error], [])

    def test_names_and_chat_stay_text(self) -> None:
        link = self.serve()
        self.add_bots("--name", MARKUP)
        self.add_bots("--name", "小明 Жанна", "--count", 5)
        page = self.page
        page.resize(1280, 720)
        page.open(link + "&name=%3Cb%3EAnn%3C/b%3E")
        elements = page.value("document.querySelectorAll('*').length")
        page.wait_for(lambda line: {MARKUP, "<b>Ann</b>"} <= set(line["names"]), "the names")

        page.press("Enter", 13)
        eventually(lambda: page.value("document.activeElement.id == 'field'"), "the chat's field")
        page.command("Input.insertText", text=f"你好 {MARKUP}")
        page.press("Enter", 13)
        page.wait_for_picture("game")
        page.play(20)
        page.screenshot("desktop")
        page.key("keyDown", "Tab", 9)
        page.play(10)
        page.screenshot("desktop-names")
        self.assertEqual(page.value("document.querySelectorAll('*').length"), elements)

        page.driver.get(link + f"&mode={MARKUP}")
        eventually(lambda: MARKUP in page.value("document.getElementById('status').textContent"), "the link's fault")
        self.assertEqual(page.value("document.querySelectorAll('*').length"), elements)
        self.assertEqual(page.errors(), [])

    def test_a_phone_plays_by_touch_both_ways_up(self) -> None:
        link = self.serve("--map", "open:40")
        self.add_bots("--count", 8)
        page = self.page
        page.resize(390, 750, density=2, phone=True)
        page.open(link)
        page.wait_for_picture(feeds=BOTH)
        self.assertEqual(page.value("[canvas.width, canvas.height]"), [780, 1500])
        page.screenshot("phone-both")

        self.walk_across("stick")
        page.play(20)
        standing = own_place(page.play(1))
        self.assertEqual(own_place(page.play(5)), standing)
        page.tap(page.centre_of("dash"))
        page.wait_for(lambda line: own_place(line) != standing, "my walker dash")
        page.tap(page.centre_of("chat"))
        eventually(lambda: page.value("document.activeElement.id == 'field'"), "the chat's field")
        page.command("Input.insertText", text="hello")
        page.press("Enter", 13)
        page.wait_for_picture("game")

        page.tap((195, 56))
        page.wait_for_picture(feeds={"state"})
        page.screenshot("phone")
        page.tap((330, 20))
        page.play(10)
        page.screenshot("phone-lab")
        page.resize(844, 340, density=2, phone=True)
        eventually(lambda: page.value("[canvas.width, canvas.height]") == [1688, 680], "the canvas turn")
        page.play(10)
        page.screenshot("phone-sideways")
        self.assertLess(page.centre_of("dash")[0], 844 - 200, "the button lies on the lab")
        page.tap((30, 15))
        page.wait_for_picture("menu")
        page.screenshot("phone-sideways-menu")
        page.resize(390, 750, density=2, phone=True)
        page.play(10)
        page.screenshot("phone-menu")
        page.press("KeyJ", 74)
        page.wait_for_picture("servers")
        page.screenshot("phone-join")
        page.press("Enter", 13)
        page.wait_for_picture("rooms")
        self.assertEqual(page.errors(), [])

    def test_from_a_plain_file_server_it_plays_alone(self) -> None:
        self.start(sys.executable, "-m", "http.server", "--bind", HOST, "--directory", SITE, 8000)
        eventually(lambda: is_listening(HOST, 8000), "the file server")
        self.page.open(f"http://{HOST}:8000/")
        self.page.wait_for_picture(feeds=BOTH)
        first = self.page.wait_for(lambda line: len(line["names"]) == 12, "eleven bots")
        self.assertNotEqual(self.page.play(40)["walkers"], first["walkers"])
        self.page.screenshot("alone")
        self.assertEqual(self.page.errors(), [])

    def test_a_bare_address_joins_and_a_false_key_does_not(self) -> None:
        self.serve()
        self.page.open("http://walk.test:8080/#key=" + "5" * 64)
        self.page.wait_for_picture("failure")
        self.page.screenshot("false-key")
        self.assertNotIn("player_joined", self.log.read_text())

        self.page.open("http://walk.test:8080/")
        self.assertEqual(self.page.play(1)["names"], ["Player"])
        self.assertIn("player_joined", self.log.read_text())

    def test_the_manuals_reverse_proxy_adds_tls(self) -> None:
        manual = (ROOT / "docs/start/browser.md").read_text()
        server = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)[0].replace("/etc/ssl/walk", str(self.folder))
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-subj", "/CN=walk.test", "-keyout", "key.pem", "-out", "chain.pem"],
                       cwd=self.folder, check=True, capture_output=True)
        folders = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; user root; pid pid; events {{}} "
            f"http {{ access_log off; {folders} {server} }}")
        self.start("nginx", "-e", "stderr", "-p", self.folder, "-c", "nginx.conf")
        link = self.serve("--web-bind", "127.0.0.1", "--web-url", "https://walk.test/walk/")
        eventually(lambda: is_listening(HOST, 443), "nginx")

        self.page.open(link)
        self.page.wait_for_picture(feeds=BOTH)
        self.assertEqual(self.page.errors(), [])

        # Of all events a refusal has the guest's address, which must not be the proxy's.
        self.page.open(link + "&room=nowhere/main")
        refusal = eventually(lambda: re.search(r'refused.* address="(.*?):', self.log.read_text()), "a refusal")
        self.assertEqual(refusal[1], HOST)


if __name__ == "__main__":
    unittest.main(verbosity=2)
