using System;
using System.Runtime.InteropServices;

namespace Netcore
{
    /// <summary>Each spawner numbers its own entities from 1.</summary>
    public readonly struct EntityId : IEquatable<EntityId>
    {
        private readonly ulong _bits;

        public EntityId(uint spawner, uint serial) => _bits = (ulong)spawner << 32 | serial;
        internal EntityId(ulong bits) => _bits = bits;

        /// <summary>The player that it was spawned for, or 0.</summary>
        public uint Spawner => (uint)(_bits >> 32);
        public uint Serial => (uint)_bits;
        internal ulong Bits => _bits;

        public static bool operator ==(EntityId a, EntityId b) => a.Equals(b);
        public static bool operator !=(EntityId a, EntityId b) => !a.Equals(b);
        public bool Equals(EntityId other) => _bits == other._bits;
        public override bool Equals(object? obj) => obj is EntityId other && Equals(other);
        public override int GetHashCode() => _bits.GetHashCode();
        public override string ToString() => $"{Spawner}.{Serial}";

        internal static int Find(ReadOnlySpan<EntityId> sorted, EntityId id) =>
            Math.Max(-1, MemoryMarshal.Cast<EntityId, ulong>(sorted).BinarySearch(id._bits));
    }

    /// <summary>
    /// A number from -32,768 to just under 32,768, in steps of 1/65,536, that computes alike on every machine and as in
    /// C++. A result out of range saturates, and products and quotients round toward zero.
    /// </summary>
    public readonly struct Fixed : IEquatable<Fixed>
    {
        private const long Scale = 65536;

        private Fixed(long raw) => Raw = (int)Math.Clamp(raw, int.MinValue, int.MaxValue);

        public int Raw { get; }

        public static Fixed FromRaw(long raw) => new(raw);
        public static Fixed Ratio(int numerator, int denominator) => Quotient(numerator * Scale, denominator);
        public static Fixed Sqrt(Fixed value) => new(Native.FixedSqrt(value.Raw));
        public static Fixed Sin(Fixed radians) => new(Native.FixedSin(radians.Raw));
        public static Fixed Cos(Fixed radians) => new(Native.FixedCos(radians.Raw));
        public static Fixed Atan2(Fixed y, Fixed x) => new(Native.FixedAtan2(y.Raw, x.Raw));

        public int Floor() => Raw >> 16;
        public double ToDouble() => (double)Raw / Scale;

        public static implicit operator Fixed(int whole) => new(whole * Scale);
        public static Fixed operator -(Fixed a) => new(-(long)a.Raw);
        public static Fixed operator +(Fixed a, Fixed b) => new((long)a.Raw + b.Raw);
        public static Fixed operator -(Fixed a, Fixed b) => new((long)a.Raw - b.Raw);
        public static Fixed operator *(Fixed a, Fixed b) => new((long)a.Raw * b.Raw / Scale);
        public static Fixed operator /(Fixed a, Fixed b) => Quotient(a.Raw * Scale, b.Raw);
        public static Fixed operator *(Fixed a, int times) => new((long)a.Raw * times);
        public static Fixed operator /(Fixed a, int parts) => Quotient(a.Raw, parts);
        public static bool operator ==(Fixed a, Fixed b) => a.Raw == b.Raw;
        public static bool operator !=(Fixed a, Fixed b) => a.Raw != b.Raw;
        public static bool operator <(Fixed a, Fixed b) => a.Raw < b.Raw;
        public static bool operator >(Fixed a, Fixed b) => a.Raw > b.Raw;
        public static bool operator <=(Fixed a, Fixed b) => a.Raw <= b.Raw;
        public static bool operator >=(Fixed a, Fixed b) => a.Raw >= b.Raw;
        public bool Equals(Fixed other) => Raw == other.Raw;
        public override bool Equals(object? obj) => obj is Fixed other && Equals(other);
        public override int GetHashCode() => Raw;
        public override string ToString() => ToDouble().ToString(System.Globalization.CultureInfo.InvariantCulture);

        private static Fixed Quotient(long dividend, long divisor) =>
            new(divisor != 0 ? dividend / divisor : Math.Sign(dividend) * long.MaxValue);
    }

    /// <summary>Counts the presses of a button, so that none is lost or repeated.</summary>
    public struct Presses
    {
        private byte _count;

        public void Press() => _count = (byte)((_count + 1) & 15);
        public readonly int Since(Presses earlier) => (_count - earlier._count) & 15;
    }

    /// <summary>On the tick of a mark, the view blends nothing of its entity.</summary>
    public struct Teleports
    {
        private byte _count;

        public void Mark() => _count = (byte)((_count + 1) & 15);
    }

    /// <summary>Up to 255 bytes of UTF-8, held in place. Only those in use are sent.</summary>
    public unsafe struct Text
    {
        private const int Size = 256;
        private fixed byte _bytes[Size];

        /// <summary>Throws <see cref="ArgumentException"/> if the text does not fit.</summary>
        public Text(string text)
        {
            fixed (byte* bytes = _bytes) Utf8.Write(text, new Span<byte>(bytes, Size));
        }

        public override string ToString()
        {
            fixed (byte* bytes = _bytes) return Utf8.Read(bytes);
        }
    }

    /// <summary>Random numbers that are the same on every machine. A copy rolls the same as its original.</summary>
    public unsafe struct Dice
    {
        private ulong _state;

        public Dice(ulong seed) => _state = seed;

        /// <summary>Both ends are included.</summary>
        public int Between(int low, int high)
        {
            int roll;
            fixed (ulong* state = &_state) Errors.Check(Native.Roll(state, low, high, &roll));
            return roll;
        }
    }
}
