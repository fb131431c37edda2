using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Netcore
{
    /// <summary>A call that netcore refused, or that the system could not do.</summary>
    public sealed class NetcoreException : Exception
    {
        internal NetcoreException(Result code, string message) : base(message) => Code = code;

        public Result Code { get; }
    }

    /// <summary>Owns one of netcore's handles. One thread at a time may use it.</summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        private protected NativeObject() { }

        ~NativeObject() => Release();

        internal ulong Id { get; private protected set; }

        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        private protected bool Check(Result result)
        {
            GC.KeepAlive(this);
            return Errors.Check(result);
        }

        // The text lies in this object's native memory.
        private protected string ReadText(byte* text)
        {
            string read = Utf8.Read(text);
            GC.KeepAlive(this);
            return read;
        }

        private protected List<RoomListing> ListRooms()
        {
            var rooms = new List<RoomListing>();
            RawRoomListing raw = RawRoomListing.Empty;
            while (Check(Native.ListRoom(Id, (uint)rooms.Count, &raw))) rooms.Add(new RoomListing(raw));
            return rooms;
        }

        // The id stays, so that netcore can say what is wrong with a later call.
        private void Release() => _ = Native.Destroy(Id);
    }

    internal static unsafe class Errors
    {
        [ThreadStatic]
        private static ExceptionDispatchInfo? s_fromHook;

        /// <summary>False for <see cref="Result.None"/>. Throws for an error.</summary>
        public static bool Check(Result result)
        {
            if (result >= Result.Ok) return result == Result.Ok;
            if (result == Result.CallbackFailed && s_fromHook is { } thrown)
            {
                s_fromHook = null;
                thrown.Throw();
            }
            throw new NetcoreException(result, Utf8.Read(Native.Error()));
        }

        /// <summary>Keeps what a hook threw until netcore has returned.</summary>
        public static Result Hold(Exception error)
        {
            s_fromHook ??= ExceptionDispatchInfo.Capture(error);
            using var memory = new Arena();
            return Native.Fail(memory.Text(error.Message.Replace('\0', ' ')));
        }
    }

    internal static unsafe class Utf8
    {
        public static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0) length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Read(byte* text) => Encoding.UTF8.GetString(Bytes(text));

        /// <summary>Whether the two are equal, found with no allocation. False for a long text.</summary>
        public static bool Same(byte* text, string known)
        {
            ReadOnlySpan<byte> bytes = Bytes(text);
            if (bytes.Length > 1024) return false;
            Span<char> letters = stackalloc char[bytes.Length];
            return letters.Slice(0, Encoding.UTF8.GetChars(bytes, letters)).SequenceEqual(known.AsSpan());
        }

        public static void Write(string text, Span<byte> room)
        {
            if (text.Contains('\0')) throw new ArgumentException("A text cannot hold a 0 character.", nameof(text));
            int size = Encoding.UTF8.GetByteCount(text);
            if (size >= room.Length)
                throw new ArgumentException($"The text has {size} bytes, and {room.Length - 1} fit.", nameof(text));
            room.Clear();
            Encoding.UTF8.GetBytes(text, room);
        }
    }

    /// <summary>Native memory that lasts for one call.</summary>
    internal sealed unsafe class Arena : IDisposable
    {
        private readonly List<IntPtr> _blocks = new();

        public T* Allocate<T>(int count = 1) where T : unmanaged
        {
            _blocks.Add(Marshal.AllocHGlobal(checked(sizeof(T) * count)));
            new Span<T>((T*)_blocks[^1], count).Clear();
            return (T*)_blocks[^1];
        }

        public T* Put<T>(T? value) where T : unmanaged
        {
            if (value is null) return null;
            T* place = Allocate<T>();
            *place = value.Value;
            return place;
        }

        public byte* Text(string? text)
        {
            if (text is null) return null;
            int size = Encoding.UTF8.GetByteCount(text) + 1;
            byte* place = Allocate<byte>(size);
            Utf8.Write(text, new Span<byte>(place, size));
            return place;
        }

        public void Dispose() => _blocks.ForEach(Marshal.FreeHGlobal);
    }
}
