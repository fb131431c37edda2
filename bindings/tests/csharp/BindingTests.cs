using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Netcore;
using SumoGame;

namespace Tests
{
    internal static class BindingTests
    {
        public static void RunAll()
        {
            Action[] tests =
            {
                EveryHookRunsAndSecretsStay, FieldsAreThoseOfCpp, AHooksExceptionComesBackWithItsStack,
                AnotherSchemaIsRefusedByField, MisuseIsNamed, ASteadyTickAllocatesNothing,
            };
            foreach (Action test in tests) test();
            Console.WriteLine($"C#: {tests.Length} tests passed");
        }

        private static void EveryHookRunsAndSecretsStay()
        {
            using var match = new Match();
            Probe.Client one = match.Join(), other = match.Join();
            one.SetInput(new Number { Value = 2 });
            match.Run(100);
            one.SetInput(new Number { Value = 13 });
            one.Send(new Number { Value = 13 });
            one.Send(new Number { Value = 40 });
            match.Run(100);

            Expect(match.Game.Ran.Count == 10);
            Expect(one.Stats().InputsRefused > 0);
            Expect(one.TryPollEvent(out Number reply, out _, out _) && reply.Value == 42);
            Expect(!one.TryPollEvent(out _, out _, out _) && !other.TryPollEvent(out _, out _, out _));
            var id = new EntityId(one.Player(), 1);
            Runner Seen(Probe.Client client) => client.Confirmed()!.Entities[client.Confirmed()!.IndexOf(id)];
            Expect(Seen(one).Secret == 12 && Seen(other).Secret == 0 && Seen(other).X > 10);
            one.Leave();
            match.Run(20);
            Expect(match.Room.TryPollLeaver(out Player leaver, out Runner[] owned));
            Expect(leaver.Name == "player" && owned.Single().Secret == 12);
        }

        private static void FieldsAreThoseOfCpp()
        {
            using var match = new Match();
            match.Run(10);
            using Probe.Room copy = match.Game.OpenRoom(match.Server, "copy", saved: match.Room.Save());
            Expect(copy.Checksum() == 1630227523); // as in tests/c_api/schema_test.cpp
            Expect(copy.World().Shared.Text.ToString() == "héllo" && match.Server.Rooms().Count == 2);
        }

        private static void AHooksExceptionComesBackWithItsStack()
        {
            const string hooks = "Step Referee Valid Allows PresenceOf VisibilityOf Coast Blend Predicts CanBeHit";
            foreach (string hook in hooks.Split())
            {
                using var match = new Match();
                Probe.Client one = match.Join();
                match.Join();
                match.Run(100);
                match.Game.Broken = hook;
                one.SetInput(new Number { Value = 2 });
                one.Send(new Number { Value = 1 });
                var error = Thrown<InvalidOperationException>(() => match.Run(100));
                Expect(error.Message == $"{hook} is broken" && error.StackTrace!.Contains("Tests.Probe."));
                match.Game.Broken = null;
                match.Run(10);
            }
        }

        private static void AnotherSchemaIsRefusedByField()
        {
            using var match = new Match();
            using var client = new Stranger.Client(new Stranger(), new() { Network = match.Network }, new());
            match.Run(50, client.Update);
            Expect(client.TryPoll(out Notice notice) && notice.Reason == Reason.VersionMismatch);
            Expect(notice.Text.Contains("Input field value"));
        }

        private static void MisuseIsNamed()
        {
            using var match = new Match();
            Probe.Client client = match.Join();
            Expect(Thrown<NetcoreException>(() => client.SetInput(new() { Value = 101 }))
                .Message.Contains("value holds 101"));
            Expect(Thrown<ArgumentException>(() => _ = new Text(new string('a', 256))).Message.Contains("255 fit"));
            Expect(Thrown<NetcoreException>(() => _ = new Probe.Replay(match.Game, "missing")).Code == Result.BadData);
            client.Dispose();
            Expect(Thrown<NetcoreException>(() => client.Update()).Code == Result.BadHandle);
        }

        private static void ASteadyTickAllocatesNothing()
        {
            using var network = new MemoryNetwork();
            using var server = new Server(new() { Network = network, Seed = 1 });
            server.Host(new Sumo());
            using var client = new Sumo.Client(new Sumo(), new() { Network = network, Mode = Mode.Both }, new());
            long before = 0, drawn = 0;
            for (int picture = 0; picture < 2000; picture++)
            {
                if (picture == 1000) before = GC.GetAllocatedBytesForCurrentThread();
                server.Update(picture * 16_000_000L);
                client.SetInput(new Controls { X = picture / 50 % 3 - 1 });
                client.Update(picture * 16_000_000L);
                drawn += client.View()?.Entities.Length ?? 0;
                while (client.TryPoll(out _) || client.TryPollEvent(out _, out _, out _)) client.Stats();
            }
            Expect(GC.GetAllocatedBytesForCurrentThread() == before);
            Expect(drawn > 2000);
        }

        private static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
        {
            if (!holds) throw new InvalidProgramException($"Expected {claim}");
        }

        private static T Thrown<T>(Action action) where T : Exception
        {
            try { action(); } catch (T error) { return error; }
            throw new InvalidProgramException($"Expected a {typeof(T)}");
        }

        private sealed class Stranger : Game<Controls, Runner, Sample>
        {
            public Stranger() : base("probe") { }

            protected override void Step(World world, Frame frame) => world.Finish();
        }

        private sealed class Match : IDisposable
        {
            private readonly List<Probe.Client> _clients = new();
            private long _now;

            public Match()
            {
                Server = new Server(new() { Network = Network, Seed = 1 });
                Server.Host(Game, new Number { Value = 5 }, lobby: new() { ReviewJoins = true });
                Room = Game.OpenRoom(Server, "main");
            }

            public Probe Game { get; } = new();
            public MemoryNetwork Network { get; } = new();
            public Server Server { get; }
            public Probe.Room Room { get; }

            public Probe.Client Join()
            {
                _clients.Add(new Probe.Client(Game, new() { Network = Network }, new()));
                return _clients[^1];
            }

            public void Run(int pictures, Action<long>? also = null)
            {
                for (; pictures > 0; pictures--)
                {
                    Server.Update(_now += 16_000_000);
                    while (Server.TryPoll(out ServerEvent what))
                        if (what.Kind == ServerEventKind.JoinRequested)
                            Server.Admit(what.Request, Game, new Number { Value = 7 });
                    _clients.ForEach(client => client.Update(_now));
                    _clients.ForEach(client => client.View());
                    also?.Invoke(_now);
                }
            }

            public void Dispose()
            {
                _clients.ForEach(client => client.Dispose());
                Room.Dispose();
                Server.Dispose();
                Network.Dispose();
            }
        }
    }
}
