// A game with every type of field and every hook. The tests of each language have the same.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Netcore;

namespace Tests
{
    internal struct Number : IValue
    {
        public int Value;

        public void Describe(Fields fields) => fields.Add("value", ref Value, 0, 100);
    }

    [InlineArray(3)]
    internal struct Hand
    {
        private Number _first;
    }

    internal struct Sample : IValue
    {
        public bool Flag;
        public int Ranged, Int32, Steps, Count;
        public uint Uint32;
        public long Int64;
        public Fixed Fixed;
        public short Angle;
        public float Float32;
        public double Float64;
        public Text Text;
        public Hand Cards;

        public void Describe(Fields fields)
        {
            fields.Add("flag", ref Flag);
            fields.Add("ranged", ref Ranged, -5, 5);
            fields.Add("int32", ref Int32);
            fields.Add("uint32", ref Uint32);
            fields.Add("int64", ref Int64);
            fields.Add("fixed", ref Fixed);
            fields.Quantized("quantized", ref Steps, -10, 10, 100);
            fields.Angle("angle", ref Angle);
            fields.Add("float32", ref Float32);
            fields.Add("float64", ref Float64);
            fields.Add("text", ref Text);
            fields.List<Number>("cards", ref Count, Cards);
        }

        public static Sample Filled()
        {
            var sample = new Sample { Flag = true, Ranged = -3, Int32 = -70000, Uint32 = 4_000_000_000, Count = 2 };
            (sample.Int64, sample.Fixed, sample.Steps) = (-5_000_000_000_000, Fixed.Ratio(-3, 2), 225);
            (sample.Angle, sample.Float32, sample.Float64, sample.Text) = (-16384, 0.5f, 0.1, new Text("héllo"));
            (sample.Cards[0].Value, sample.Cards[1].Value) = (7, 9);
            return sample;
        }
    }

    internal struct Runner : IValue
    {
        public Fixed X;
        public int Secret;

        public void Describe(Fields fields)
        {
            fields.Add("x", ref X);
            fields.OnlyFor(Audience.Owner);
            fields.Add("secret", ref Secret);
        }
    }

    internal sealed class Probe : Game<Number, Runner, Sample, Number, Number, Number, Number>
    {
        public Probe() : base("probe") { }

        public HashSet<string> Ran { get; } = new();
        public string? Broken { get; set; }
        protected override bool PrivateEvents => true;

        protected override void Step(World world, Frame frame)
        {
            Note();
            world.Shared = Sample.Filled();
            for (int index = 0; index < frame.Joins.Length; index++)
                world.Spawn(new Runner { Secret = frame.Profiles[index].Value + world.Settings.Value },
                    frame.Joins[index]);
            for (int index = 0; index < world.Ids.Length; index++)
                world.Entities[index].X += frame.Input(world.Ids[index].Spawner).Value;
        }

        protected override void Referee(World world, Frame frame)
        {
            Note();
            for (int index = 0; index < frame.Commands.Length; index++)
            {
                uint sender = frame.Senders[index];
                var reply = new Number { Value = frame.Commands[index].Value + world.AsSeenBy(sender, out _).Length };
                world.Emit(reply, Delivery.Reliable, new Presence { Owner = sender });
            }
        }

        protected override bool Valid(in Number input) => Note() && input.Value != 13;
        protected override bool Allows(ReadOnlyWorld world, uint player, in Number command) =>
            Note() && command.Value != 13;
        protected override Presence PresenceOf(in Runner entity, in Number settings) =>
            new() { X = entity.X.ToDouble(), Sight = Note() ? 1000 : 0 };
        protected override Visibility VisibilityOf(ReadOnlyWorld world, Viewer viewer, Presence subject, EntityId id) =>
            Note() && viewer.Eye(0).Sight == 1000 ? Visibility.Normal : Visibility.Hidden;
        protected override void Coast(ref Runner entity, in Number settings) => Note();
        protected override Runner Blend(in Runner start, in Runner target, float share) => Note() ? target : start;
        protected override bool Predicts(ReadOnlyWorld world, uint player, in Runner entity) => !Note();
        protected override bool CanBeHit(in Runner entity) => Note();

        private bool Note([CallerMemberName] string hook = "")
        {
            Ran.Add(hook);
            return hook == Broken ? throw new InvalidOperationException($"{hook} is broken") : true;
        }
    }
}
