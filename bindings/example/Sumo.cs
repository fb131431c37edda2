// The rules of sumo.hpp, in C#.
using System;
using Netcore;

namespace SumoGame
{
    public struct Controls : IValue
    {
        public int X, Y;
        public Presses Dash;

        public void Describe(Fields fields)
        {
            fields.Add("x", ref X, -1, 1);
            fields.Add("y", ref Y, -1, 1);
            fields.Add("dash", ref Dash);
        }
    }

    public enum Kind { Wrestler, Coin }

    public struct Thing : IValue
    {
        public Kind Kind;
        public Fixed X, Y;
        public int Vx, Vy, Rest, Coins;
        public Teleports Falls;

        public void Describe(Fields fields)
        {
            fields.Kind(ref Kind, Kind.Coin);
            fields.Add("x", ref X);
            fields.Add("y", ref Y);
            fields.ForKinds(Kind.Wrestler);
            fields.Add("vx", ref Vx, -Sumo.TopSpeed, Sumo.TopSpeed);
            fields.Add("vy", ref Vy, -Sumo.TopSpeed, Sumo.TopSpeed);
            fields.Add("rest", ref Rest, 0, 30);
            fields.Add("coins", ref Coins);
            fields.Add("falls", ref Falls);
        }
    }

    public struct Honours : IValue
    {
        public uint Champion;

        public void Describe(Fields fields) => fields.Add("champion", ref Champion);
    }

    public enum What { Bump, Coin, Fall }

    public struct Effect : IValue
    {
        public What What;
        public Fixed X, Y;

        public void Describe(Fields fields)
        {
            fields.Add("what", ref What, What.Fall);
            fields.Add("x", ref X);
            fields.Add("y", ref Y);
        }
    }

    public sealed class Sumo : Game<Controls, Thing, Honours, None, None, Effect, None>
    {
        public const int Ring = 3000, Girth = 440, CoinReach = 320, TopSpeed = 400, RoundTicks = 1800;

        public Sumo() : base("sumo") { }

        protected override void Step(World world, Frame frame)
        {
            foreach (uint player in frame.Joins)
                world.Spawn(Placed(world, Kind.Wrestler, new(player, 1), 1200), player);
            foreach (uint player in frame.Leaves) world.DespawnAll(player);
            for (int index = 0; index < world.Entities.Length; index++)
            {
                ref Thing one = ref world.Entities[index];
                if (one.Kind != Kind.Wrestler) continue;
                uint player = world.Ids[index].Spawner;
                Controls input = frame.Input(player);
                bool dashes = one.Rest == 0 && input.Dash.Since(frame.InputBefore(player).Dash) > 0;
                one.Rest = dashes ? 30 : Math.Max(one.Rest - 1, 0);
                Push(ref one, input.X * (dashes ? 130 : 7) - one.Vx / 12, input.Y * (dashes ? 130 : 7) - one.Vy / 12);
                one.X += one.Vx;
                one.Y += one.Vy;
                foreach (ref Thing other in world.Entities[..index])
                    if (other.Kind == Kind.Wrestler) Bump(world, ref one, ref other);
            }
        }

        protected override void Referee(World world, Frame frame)
        {
            bool roundEnds = world.Tick % RoundTicks == 0;
            int most = 0;
            for (int index = 0; index < world.Entities.Length; index++)
            {
                ref Thing one = ref world.Entities[index];
                if (one.Kind != Kind.Wrestler) continue;
                for (int prize = 0; prize < world.Entities.Length; prize++)
                {
                    Thing coin = world.Entities[prize];
                    bool touches = coin.Kind == Kind.Coin && IsWithin(coin.X - one.X, coin.Y - one.Y, CoinReach);
                    if (!touches || !world.Despawn(world.Ids[prize])) continue;
                    one.Coins++;
                    world.Emit(new Effect { What = What.Coin, X = coin.X, Y = coin.Y }, Delivery.Confirmed);
                }
                if (!IsWithin(one.X, one.Y, Ring))
                {
                    world.Emit(new Effect { What = What.Fall, X = one.X, Y = one.Y }, Delivery.Confirmed);
                    Thing back = Placed(world, Kind.Wrestler, world.Ids[index], 1200);
                    one = new Thing { X = back.X, Y = back.Y, Coins = one.Coins / 2, Falls = one.Falls };
                    one.Falls.Mark();
                }
                if (roundEnds && one.Coins > most) world.Shared.Champion = world.Ids[index].Spawner;
                most = Math.Max(most, one.Coins);
                if (roundEnds) one.Coins = 0;
            }
            bool fewCoins = world.Entities.Length < world.Players.Count + 5;
            if (world.Tick % 30 == 0 && fewCoins) world.Spawn(Placed(world, Kind.Coin, default, 2000));
        }

        private static Thing Placed(World world, Kind kind, EntityId key, int spread)
        {
            Dice dice = world.Dice(key);
            return new Thing { Kind = kind, X = dice.Between(-spread, spread), Y = dice.Between(-spread, spread) };
        }

        private static bool IsWithin(Fixed x, Fixed y, long reach) =>
            (long)x.Floor() * x.Floor() + (long)y.Floor() * y.Floor() < reach * reach;

        private static void Push(ref Thing one, int x, int y) =>
            (one.Vx, one.Vy) =
                (Math.Clamp(one.Vx + x, -TopSpeed, TopSpeed), Math.Clamp(one.Vy + y, -TopSpeed, TopSpeed));

        private static void Bump(World world, ref Thing one, ref Thing other)
        {
            if (!IsWithin(other.X - one.X, other.Y - one.Y, Girth)) return;
            int x = (other.X - one.X).Floor(), y = (other.Y - one.Y).Floor();
            int closing = (one.Vx - other.Vx) * x + (one.Vy - other.Vy) * y, span = 4 * (x * x + y * y);
            if (closing <= 0) return;
            Push(ref one, -5 * closing * x / span, -5 * closing * y / span);
            Push(ref other, 5 * closing * x / span, 5 * closing * y / span);
            world.Emit(new Effect { What = What.Bump, X = one.X + x / 2, Y = one.Y + y / 2 });
        }
    }
}
