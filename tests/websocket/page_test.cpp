#include <filesystem>

#include "guest.hpp"
#include "support/programs.hpp"

namespace websocket_test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(WebPort, ServesThePageWithItsTypesAndAStrictPolicy) {
  const std::string program(3'000'000, 'w');
  root.write("walk.wasm", program);

  EXPECT_THAT(get("/"), AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("Content-Type: text/html"), HasSubstr("nosniff"),
                              HasSubstr("default-src 'none'"), EndsWith("\r\n\r\n<p>the page")));
  const std::string answer = get("/walk.wasm?v=2");
  EXPECT_THAT(answer.substr(0, 1000), HasSubstr("Content-Type: application/wasm"));
  EXPECT_TRUE(answer.ends_with("\r\n\r\n" + program));
  EXPECT_THAT(ask("HEAD / HTTP/1.1\r\n\r\n"), AllOf(HasSubstr("Content-Length: 11\r\n"), EndsWith("\r\n\r\n")));
}

TEST_F(WebPort, SendsTheCompressedFileOnlyToThoseWhoAcceptIt) {
  root.write("index.html.gz", "small");

  for (const std::string accepted : {"gzip", "br, gzip;q=0.5, zstd"}) {
    EXPECT_THAT(get("/", "Accept-Encoding: " + accepted + "\r\n"),
                AllOf(HasSubstr("Content-Encoding: gzip"), HasSubstr("text/html"), EndsWith("small")));
  }
  for (const std::string accepted : {"br", "gzip;q=0", "gzip; q=0.0", "notgzip"}) {
    EXPECT_THAT(get("/", "Accept-Encoding: " + accepted + "\r\n"), EndsWith("the page")) << accepted;
  }
}

TEST_F(WebPort, DoesNotSendWhatTheBrowserHas) {
  const std::string first = get("/");
  const std::size_t start = first.find("ETag: ") + 6;
  const std::string tag = first.substr(start, first.find('\r', start) - start);

  EXPECT_THAT(get("/", "If-None-Match: " + tag + "\r\n"), AllOf(StartsWith("HTTP/1.1 304"), EndsWith("\r\n\r\n")));
  EXPECT_THAT(get("/", "If-None-Match: \"1\"\r\n"), EndsWith("the page"));
}

TEST_F(WebPort, ServesNothingButThePagesOwnFiles) {
  const std::filesystem::path site = root.file("site");
  std::filesystem::create_directories(site / ".git");
  options.web_root = site;
  root.write("site/index.html", "<p>the page");
  for (const char* name : {"beside.txt", "site/.hidden.txt", "site/.git/inside.txt", "site/server.key"}) {
    root.write(name, "secret");
  }
  std::filesystem::create_symlink(root.file("beside.txt"), site / "link.txt");
  std::filesystem::create_directory_symlink(root.path(), site / "up");
  ASSERT_THAT(get("/index.html"), EndsWith("the page"));
  root.write("site/later.txt", "secret");

  for (const std::string path :
       {"/../beside.txt", "/%2e%2e/beside.txt", "/..%2fbeside.txt", "/.hidden.txt", "/link.txt", "/.git/inside.txt",
        "/server.key", "/up/beside.txt", "/later.txt", "/INDEX.HTML"}) {
    EXPECT_THAT(get(path), AllOf(StartsWith("HTTP/1.1 40"), Not(HasSubstr("secret")))) << path;
  }
  EXPECT_THAT(get(root.file("beside.txt")), StartsWith("HTTP/1.1 404"));
}

TEST_F(WebPort, ClosesOnWhatIsNoRequestForAFile) {
  for (const std::string& request : std::vector<std::string>{
           "POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi", "CONNECT localhost:1 HTTP/1.1\r\n\r\n",
           "GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n",
           "GET /" + std::string(20000, 'a') + " HTTP/1.1\r\n\r\n", "\x16\x03\x01 no request at all\r\n\r\n"}) {
    EXPECT_THAT(ask(request), AllOf(Not(HasSubstr("the page")), Not(HasSubstr(" 101 ")))) << request.substr(0, 40);
  }
  EXPECT_THAT(get("/"), EndsWith("the page"));
}

TEST_F(WebPort, RefusesARootThatIsNoPage) {
  for (int file = 0; file < 1024; ++file) root.write(std::to_string(file), "");
  EXPECT_THAT([this] { port(); }, testing::ThrowsMessage<std::invalid_argument>(HasSubstr("more than 1024 files")));
  options.web_root = root.file("missing");
  EXPECT_THAT([this] { port(); }, testing::ThrowsMessage<std::invalid_argument>(HasSubstr("no file index.html")));
}

TEST_F(WebPort, TheServerPrintsALinkWithItsKey) {
  test_support::RunningServer server{{"--web-port", "0", "--web-root", root.path()}};
  const std::string invite = server.wait_for_output("invite ");
  const std::string key = invite.substr(invite.find('/') + 1);
  EXPECT_THAT(server.wait_for_output("page at "), testing::MatchesRegex("page at http://127.0.0.1:[0-9]+/#key=" + key));
  EXPECT_EQ(server.stop(), 0);

  test_support::RunningServer proxied{
      {"--web-port", "0", "--web-root", root.path(), "--web-url", "https://example.org/walk/", "--no-encryption"}};
  EXPECT_EQ(proxied.wait_for_output("page at "), "page at https://example.org/walk/#encryption=off");
}

TEST_F(WebPort, TheServerNamesWhatIsWrongWithItsFlags) {
  const auto expect = [](test_support::Arguments flags, int status, const std::string& cause) {
    flags.insert(flags.begin(), {test_support::program("netcore-server"), "--bind", "127.0.0.1", "--port", "0"});
    test_support::Process server{flags};
    EXPECT_EQ(server.wait(), status) << cause;
    EXPECT_THAT(server.last_error_line(), HasSubstr(cause));
  };
  expect({"--web-root", root.path()}, 2, "need --web-port");
  expect({"--web-port", "0", "--web-root", root.file("missing")}, 2, "no file index.html");
  expect({"--web-port", "0", "--web-root", root.path(), "--web-url", "example.org"}, 2, "is no URL");
  expect({"--web-port", std::to_string(port().address().port), "--web-root", root.path()}, 1, "the port is in use");
}

}  // namespace
}  // namespace websocket_test
