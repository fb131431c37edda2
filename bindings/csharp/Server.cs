using System;
using System.Collections.Generic;

namespace Netcore
{
    /// <summary>Has lobbies, which have rooms. Stop it before disposing, or to its clients it has crashed.</summary>
    public sealed unsafe class Server : NativeObject
    {
        public Server(ServerOptions options)
        {
            using var memory = new Arena();
            RawServerOptions raw = options.ToRaw(memory);
            ulong id;
            Check(Native.ServerCreate(&raw, &id));
            Id = id;
        }

        /// <summary>Adds a lobby for a game, with blank settings.</summary>
        public void Host(Rules game, RoomOptions? rooms = null, LobbyOptions? lobby = null)
        {
            using Rules.Compiled rules = game.Compile();
            AddLobby(rules.Id, null, rooms, lobby);
        }

        public void Host<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile>(
            Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile> game,
            TSettings settings,
            RoomOptions? rooms = null,
            LobbyOptions? lobby = null)
            where TInput : unmanaged, IValue where TEntity : unmanaged, IValue where TShared : unmanaged, IValue
            where TSettings : unmanaged, IValue where TCommand : unmanaged, IValue where TEvent : unmanaged, IValue
            where TProfile : unmanaged, IValue
        {
            using Rules.Compiled rules = game.Compile();
            AddLobby(rules.Id, &settings, rooms, lobby);
        }

        /// <summary>Adds a lobby that runs no rules, and passes on the inputs of any game.</summary>
        public void HostRelay(RoomOptions? rooms = null, LobbyOptions? lobby = null) => AddLobby(0, null, rooms, lobby);

        /// <summary>Receives, runs the ticks that are due, and sends.</summary>
        public void Update() => Update(Clock.Now);
        public void Update(long now) => Check(Native.Update(Id, now));
        /// <summary>Blocks until Update has work.</summary>
        public void Wait(int milliseconds = 250) => Check(Native.Wait(Id, milliseconds));
        public IReadOnlyList<RoomListing> Rooms() => ListRooms();

        public bool TryPoll(out ServerEvent what)
        {
            RawServerEvent raw = RawServerEvent.Empty;
            bool found = Check(Native.ServerPoll(Id, &raw));
            what = found ? new ServerEvent(raw) : default;
            GC.KeepAlive(this);
            return found;
        }

        public ServerStats Stats()
        {
            RawServerStats raw = RawServerStats.Empty;
            Check(Native.ServerReadStats(Id, &raw));
            return new ServerStats(raw);
        }

        /// <summary>The address and the key in one, for ClientOptions.Address.</summary>
        public string Invite(string? host = null)
        {
            using var memory = new Arena();
            byte* invite;
            Check(Native.ServerInvite(Id, memory.Text(host), &invite));
            return ReadText(invite);
        }

        /// <summary>Answers a request to join. Returns the player, or 0 if they have gone or got no seat.</summary>
        public uint Admit(ulong request) => Admit(request, 0, null);

        public uint Admit<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile>(
            ulong request, Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile> game, TProfile profile)
            where TInput : unmanaged, IValue where TEntity : unmanaged, IValue where TShared : unmanaged, IValue
            where TSettings : unmanaged, IValue where TCommand : unmanaged, IValue where TEvent : unmanaged, IValue
            where TProfile : unmanaged, IValue
        {
            using Rules.Compiled rules = game.Compile();
            return Admit(request, rules.Id, &profile);
        }

        public void Refuse(ulong request, string why)
        {
            using var memory = new Arena();
            Check(Native.ServerRefuse(Id, request, memory.Text(why)));
        }

        /// <summary>Tells every client why. Go on updating until the stats say that it has stopped.</summary>
        public void Stop(string? why = null)
        {
            using var memory = new Arena();
            Check(Native.ServerStop(Id, memory.Text(why)));
        }

        private uint Admit(ulong request, ulong game, void* profile)
        {
            uint player;
            Check(Native.ServerAdmit(Id, request, game, profile, &player));
            return player;
        }

        private void AddLobby(ulong game, void* settings, RoomOptions? rooms, LobbyOptions? lobby)
        {
            using var memory = new Arena();
            RawLobbyOptions* ofLobby = memory.Put(lobby?.ToRaw(memory));
            Check(Native.ServerHost(Id, game, settings, ofLobby, memory.Put(rooms?.ToRaw(memory))));
        }
    }

    public abstract unsafe partial class Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile>
    {
        /// <summary>Opens a room before any client asks for it. What is left out comes from the lobby.</summary>
        public Room OpenRoom(
            Server server, string name, TSettings? settings = null, RoomOptions? options = null, byte[]? saved = null)
        {
            using Compiled rules = Compile();
            using var memory = new Arena();
            ulong id;
            // An empty array would pin as null, which stands for no saved world.
            fixed (byte* bytes = saved is { Length: 0 } ? new byte[1] : saved)
            {
                Errors.Check(Native.RoomOpen(server.Id, rules.Id, memory.Text(name), memory.Put(settings),
                    memory.Put(options?.ToRaw(memory)), bytes, (uint)(saved?.Length ?? 0), &id));
            }
            GC.KeepAlive(server);
            return new Room(id);
        }

        /// <summary>Null if no such room is open.</summary>
        public Room? FindRoom(Server server, string name)
        {
            using Compiled rules = Compile();
            using var memory = new Arena();
            ulong id;
            bool found = Errors.Check(Native.RoomFind(server.Id, rules.Id, memory.Text(name), &id));
            GC.KeepAlive(server);
            return found ? new Room(id) : null;
        }

        /// <summary>A room, for the server's program. Disposing this leaves the room open.</summary>
        public sealed class Room : WorldSource
        {
            internal Room(ulong id) => Id = id;

            public WorldCopy World() => Read(Which.Confirmed, Mode.Automatic)!;
            /// <summary>Puts a command in the next frame, from player 0.</summary>
            public void Submit(TCommand command) => Check(Native.RoomSubmit(Id, &command));
            public void SwitchEveryone(Mode mode) => Check(Native.SwitchEveryone(Id, mode));

            /// <summary>Sends a reliable message that enters no frame; by default, to everyone.</summary>
            public void Emit(TEvent message, Presence? where = null)
            {
                RawPresence place = where.GetValueOrDefault().ToRaw();
                Check(Native.RoomEmitReliable(Id, &message, where is null ? null : &place));
            }

            /// <summary>Takes the player who left longest ago, with what they owned.</summary>
            public bool TryPollLeaver(out Player player, out TEntity[] owned)
            {
                RawPlayer who = default;
                RawEntities entities = default;
                bool found = Check(Native.RoomPollLeaver(Id, &who, &entities));
                (player, owned) = (new Player(who), new Span<TEntity>(entities.Values, (int)entities.Count).ToArray());
                GC.KeepAlive(this);
                return found;
            }

            /// <summary>The world and its settings, for OpenRoom.</summary>
            public byte[] Save()
            {
                void* bytes;
                uint size;
                Check(Native.RoomSave(Id, &bytes, &size));
                byte[] saved = new Span<byte>(bytes, (int)size).ToArray();
                GC.KeepAlive(this);
                return saved;
            }

            public void Kick(uint player, string why)
            {
                using var memory = new Arena();
                Check(Native.Kick(Id, player, memory.Text(why)));
            }

            public void Close(string why)
            {
                using var memory = new Arena();
                Check(Native.RoomClose(Id, memory.Text(why)));
            }
        }
    }
}
