// The C# side of languages_test.py, which says what each command does. It also starts the tests and the benchmark.
using System;
using System.Collections.Generic;
using System.Globalization;
using Netcore;
using SumoGame;

namespace Tests
{
    internal static class Peer
    {
        private static void Main(string[] arguments)
        {
            int Number(int index) => int.Parse(arguments[index], CultureInfo.InvariantCulture);
            switch (arguments[0])
            {
                case "host": Host(Number(1)); break;
                case "join": Join(arguments[1], Enum.Parse<Mode>(arguments[2], true), Number(3)); break;
                case "play": Play(arguments[1]); break;
                case "benchmark": Benchmark.Drift.Measure(); break;
                default: BindingTests.RunAll(); break;
            }
        }

        private static void Host(int players)
        {
            var game = new Sumo();
            using var server = new Server(new() { Bind = "127.0.0.1", Port = 0, Seed = 1 });
            server.Host(game, new RoomOptions { TickRate = 30, RoomExpiry = -1 });
            using Sumo.Room room = game.OpenRoom(server, "main");
            Console.WriteLine(server.Invite());
            for (long shown = 0; players > 0; server.Wait())
            {
                server.Update();
                if (shown != room.World().Tick) Console.WriteLine($"{shown = room.World().Tick} {room.Checksum()}");
                while (server.TryPoll(out ServerEvent what)) players -= what.Kind == ServerEventKind.PlayerLeft ? 1 : 0;
            }
        }

        private static void Join(string invite, Mode mode, int players)
        {
            using var client = new Sumo.Client(
                new Sumo(), new() { Address = invite, Mode = mode, SimulatedLink = true }, new());
            client.SetLink(new() { RoundTrip = 0.06, Loss = 0.15 });
            Controls input = default;
            for (int stage = 0; stage < 3; stage++)
            {
                if (stage == 1) client.SetMode(mode = mode == Mode.Frame ? Mode.State : Mode.Frame);
                if (stage == 2) client.Disconnect();
                if (stage == 2) client.Rejoin();
                for (var seen = new HashSet<long>(); seen.Count < 30; client.Wait())
                {
                    client.Update();
                    ClientStats stats = client.Stats();
                    if (stats.Status != Status.Playing || stats.MainFeed != mode || client.Confirmed() is not { } world)
                        continue;
                    if (world.Players.Length >= players) players = 0;
                    if (players > 0 || !seen.Add(world.Tick)) continue;
                    string feed = mode == Mode.Frame ? "frame" : "state";
                    Console.WriteLine($"{stage} {feed} {client.Player()} {world.Tick} " +
                        $"{client.Checksum()} {stats.Desyncs} {stats.LossDown}");
                    (input.X, input.Y) = ((int)(world.Tick / 5 % 3 - 1), (int)(world.Tick / 9 % 3 - 1));
                    if (world.Tick % 13 == 0) input.Dash.Press();
                    client.SetInput(input);
                }
            }
            client.Leave();
            for (long end = Clock.Now + 1_000_000_000; Clock.Now < end; client.Wait()) client.Update();
        }

        private static void Play(string path)
        {
            using var replay = new Sumo.Replay(new Sumo(), path);
            while (replay.Step())
            {
                Console.Write($"{replay.World().Tick} {replay.Checksum()}");
                while (replay.TryPollEvent(out Effect effect, out _, out _))
                    Console.Write($" {(int)effect.What} {effect.X.Floor()} {effect.Y.Floor()}");
                Console.WriteLine();
            }
        }
    }
}
