// main.cpp in C#.
using System;
using System.Diagnostics;
using Netcore;

namespace Benchmark
{
    internal struct Particle : IValue
    {
        public int X, Y, Vx, Vy;

        public void Describe(Fields fields)
        {
            fields.Add("x", ref X);
            fields.Add("y", ref Y);
            fields.Add("vx", ref Vx);
            fields.Add("vy", ref Vy);
        }
    }

    internal sealed class Drift : Game<None, Particle, None>
    {
        private const int Particles = 1000, Wall = 10000, Ticks = 20000;

        private Drift() : base("drift") { }

        public static void Measure()
        {
            var game = new Drift();
            using var network = new MemoryNetwork();
            using var server = new Server(new() { Network = network, Seed = 1 });
            server.Host(game, new RoomOptions { RoomExpiry = -1 });
            using Room room = game.OpenRoom(server, "main");
            TimeSpan start = default;
            var each = new long[Ticks];
            for (long tick = 0; tick < 2 * Ticks; tick++)
            {
                if (tick == Ticks) start = Environment.CpuUsage.TotalTime;
                long before = Stopwatch.GetTimestamp();
                server.Update(tick * 50_000_000);
                each[tick % Ticks] = Stopwatch.GetTimestamp() - before;
            }
            double microseconds = (Environment.CpuUsage.TotalTime - start).TotalMicroseconds / Ticks;
            long sum = room.World().Tick;
            foreach (Particle one in room.World().Entities) sum += one.X + one.Y;
            Array.Sort(each);
            Console.WriteLine($"{microseconds} {each[Ticks / 2] * 1e6 / Stopwatch.Frequency} {sum}");
        }

        protected override void Step(World world, Frame frame)
        {
            for (int index = 0; world.Tick == 1 && index < Particles; index++)
                world.Spawn(new Particle { X = index, Y = -index, Vx = index % 37 - 18, Vy = index % 41 - 20 });
            foreach (ref Particle one in world.Entities)
            {
                one.X += one.Vx;
                one.Y += one.Vy;
                if (one.X is < -Wall or > Wall) one.Vx = -one.Vx;
                if (one.Y is < -Wall or > Wall) one.Vy = -one.Vy;
            }
        }
    }
}
