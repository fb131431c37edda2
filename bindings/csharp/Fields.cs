using System;
using System.Collections.Generic;

namespace Netcore
{
    /// <summary>One of a game's types: a struct that lists every field which the rules change.</summary>
    public interface IValue
    {
        /// <summary>Is called once, to learn where the fields lie.</summary>
        void Describe(Fields fields);
    }

    /// <summary>Stands in for a type that a game leaves out.</summary>
    public struct None : IValue
    {
        public readonly void Describe(Fields fields) { }
    }

    /// <summary>Takes a type's fields, in the order that they are sent. Names ignore case and underscores.</summary>
    public sealed unsafe class Fields
    {
        private readonly List<RawField> _fields = new();
        private readonly Arena _memory;
        private readonly byte* _start;
        private readonly int _size;
        private Audience _audience;
        private ulong _kinds;

        private Fields(Arena memory, void* start, int size)
        {
            _memory = memory;
            _start = (byte*)start;
            _size = size;
        }

        public void Add(string name, ref bool value) => Put(name, ref value, FieldType.Bool);
        public void Add(string name, ref int value) => Put(name, ref value, FieldType.Int);
        public void Add(string name, ref uint value) => Put(name, ref value, FieldType.Uint);
        public void Add(string name, ref long value) => Put(name, ref value, FieldType.Int);
        public void Add(string name, ref ulong value) => Put(name, ref value, FieldType.Uint);
        public void Add(string name, ref float value) => Put(name, ref value, FieldType.Float);
        public void Add(string name, ref double value) => Put(name, ref value, FieldType.Float);
        public void Add(string name, ref Fixed value) => Put(name, ref value, FieldType.Fixed);
        public void Add(string name, ref Presses value) => Put(name, ref value, FieldType.Presses);
        public void Add(string name, ref Teleports value) => Put(name, ref value, FieldType.Teleports);
        public void Add(string name, ref Text value) => Put(name, ref value, FieldType.Text);

        /// <summary>A whole number, in just the bits that its range needs.</summary>
        public void Add(string name, ref int value, int low, int high) =>
            Put(name, ref value, FieldType.Ranged, low, high);

        /// <summary>An enum whose values run from 0.</summary>
        public void Add<T>(string name, ref T value, T last) where T : unmanaged, Enum =>
            Put(name, ref value, FieldType.Ranged, 0, Number(last));

        /// <summary>A count of 1/perUnit steps, from low to high whole units. The view blends it.</summary>
        public void Quantized(string name, ref int steps, int low, int high, int perUnit) =>
            Put(name, ref steps, FieldType.Quantized, low, high, perUnit);

        /// <summary>65,536 steps to the turn. The view turns it the short way.</summary>
        public void Angle(string name, ref short steps) => Put(name, ref steps, FieldType.Angle);

        /// <summary>The first count elements of room, which must lie inside the struct.</summary>
        public void List<T>(string name, ref int count, Span<T> room) where T : unmanaged, IValue
        {
            Put(name, ref count, FieldType.List, 0, room.Length);
            int index = _fields.Count - 1;
            (Audience, ulong) outer = (_audience, _kinds);
            (_audience, _kinds) = (Audience.Automatic, 0);
            Offset(name, ref room[^1]);
            room[0].Describe(this);
            (_audience, _kinds) = outer;
            RawField list = _fields[index];
            (list.Members, list.Stride) = ((uint)(_fields.Count - index - 1), (uint)sizeof(T));
            _fields[index] = list;
        }

        /// <summary>Comes first in a type that has several kinds, numbered from 0.</summary>
        public void Kind<T>(ref T kind, T last) where T : unmanaged, Enum =>
            Put("kind", ref kind, FieldType.Kind, 0, Number(last));

        /// <summary>Only these kinds have the fields that follow. With none named, all have them.</summary>
        public void ForKinds<T>(params T[] kinds) where T : Enum
        {
            _kinds = 0;
            foreach (T kind in kinds) _kinds |= 1UL << (int)Number(kind);
        }

        /// <summary>Who is sent the fields that follow.</summary>
        public void OnlyFor(Audience audience) => _audience = audience;

        internal static RawType Of<T>(Arena memory) where T : unmanaged, IValue
        {
            T* sample = memory.Allocate<T>();
            var fields = new Fields(memory, sample, sizeof(T));
            sample->Describe(fields);
            RawField* array = memory.Allocate<RawField>(fields._fields.Count);
            for (int index = 0; index < fields._fields.Count; index++) array[index] = fields._fields[index];
            return new RawType { Size = (uint)sizeof(T), FieldCount = (uint)fields._fields.Count, Fields = array };
        }

        private static long Number(Enum value) => Convert.ToInt64(value, null);

        private uint Offset<T>(string name, ref T value) where T : unmanaged
        {
            fixed (T* place = &value)
            {
                long offset = (byte*)place - _start;
                if (offset >= 0 && offset + sizeof(T) <= _size) return (uint)offset;
            }
            throw new ArgumentException($"The field \"{name}\" is no part of the struct that lists it.", nameof(value));
        }

        private void Put<T>(string name, ref T value, FieldType type, long low = 0, long high = 0, int perUnit = 0)
            where T : unmanaged => _fields.Add(new RawField
            {
                Name = _memory.Text(name),
                Type = type,
                Offset = Offset(name, ref value),
                Size = (uint)sizeof(T),
                PerUnit = perUnit,
                Low = low,
                High = high,
                Kinds = _kinds,
                Audience = _audience,
            });
    }
}
