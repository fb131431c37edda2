using System;
using System.Collections.Generic;

namespace Netcore
{
    public abstract unsafe partial class Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile>
    {
        /// <summary>What clients, rooms and replays have in common.</summary>
        public abstract class WorldSource : NativeObject
        {
            private readonly WorldCopy?[,] _copies = new WorldCopy?[3, 4];

            private protected WorldSource() { }

            /// <summary>Of the confirmed world's Shared and entities. It is the same in every language.</summary>
            public uint Checksum()
            {
                uint checksum;
                Check(Native.Checksum(Id, &checksum));
                return checksum;
            }

            /// <summary>Takes the oldest event or message. A cancelled one was predicted wrongly.</summary>
            public bool TryPollEvent(out TEvent what, out long tick, out bool cancelled)
            {
                TEvent value = default;
                RawFired fired = default;
                bool found = Check(Native.PollEvent(Id, &value, &fired));
                (what, tick, cancelled) = (value, fired.Tick, fired.Cancelled != 0);
                return found;
            }

            private protected WorldCopy? Read(Which which, Mode feed)
            {
                RawWorld raw = RawWorld.Empty;
                if (!Check(Native.ReadWorld(Id, which, feed, &raw))) return null;
                WorldCopy copy = _copies[(int)which, (int)feed] ??= new WorldCopy();
                copy.CopyFrom(&raw);
                GC.KeepAlive(this);
                return copy;
            }
        }

        /// <summary>One machine's side of a match. Leave before disposing, or its seats stay taken.</summary>
        public sealed class Client : WorldSource
        {
            /// <summary>Starts to connect. With no join it enters no room, and can list them first.</summary>
            public Client(
                Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile> game,
                ClientOptions options,
                JoinOptions? join)
            {
                using Compiled rules = game.Compile();
                using var memory = new Arena();
                RawClientOptions raw = options.ToRaw(memory);
                ulong id;
                Check(Native.ClientCreate(rules.Id, &raw, memory.Put(join?.ToRaw(memory)), &id));
                Id = id;
            }

            public Status Status => Stats().Status;

            /// <summary>Receives, steps, predicts and sends. Call it once a picture.</summary>
            public void Update() => Update(Clock.Now);
            public void Update(long now) => Check(Native.Update(Id, now));
            /// <summary>For a program with no picture: blocks until Update has work.</summary>
            public void Wait(int milliseconds = 250) => Check(Native.Wait(Id, milliseconds));

            /// <summary>What to draw: my entities predicted, others interpolated. Null if there is none.</summary>
            public WorldCopy? View(Mode feed = Mode.Automatic) => Read(Which.View, feed);
            public WorldCopy? Predicted(Mode feed = Mode.Automatic) => Read(Which.Predicted, feed);
            public WorldCopy? Confirmed(Mode feed = Mode.Automatic) => Read(Which.Confirmed, feed);

            /// <summary>What the player holds from now on. Reuse one input, so that its presses count on.</summary>
            public void SetInput(TInput input, uint seat = 0) => Check(Native.ClientSetInput(Id, seat, &input));

            /// <summary>Applied once and in order. A notice follows with the number that this returns.</summary>
            public uint Send(TCommand command, uint seat = 0)
            {
                uint number;
                Check(Native.ClientSend(Id, seat, &command, &number));
                return number;
            }

            public bool TryPoll(out Notice notice)
            {
                RawNotice raw = RawNotice.Empty;
                bool found = Check(Native.ClientPoll(Id, &raw));
                notice = found ? new Notice(raw) : default;
                GC.KeepAlive(this);
                return found;
            }

            public ClientStats Stats()
            {
                RawClientStats raw = RawClientStats.Empty;
                Check(Native.ClientReadStats(Id, &raw));
                return new ClientStats(raw);
            }

            /// <summary>It is 0 until the client has joined.</summary>
            public uint Player(uint seat = 0)
            {
                uint player;
                Check(Native.ClientPlayer(Id, seat, &player));
                return player;
            }

            /// <summary>The secrets that give these seats back, for JoinOptions.Tokens.</summary>
            public string Tokens()
            {
                byte* tokens;
                Check(Native.ClientTokens(Id, &tokens));
                return ReadText(tokens);
            }

            /// <summary>Leaves the present room, if any. The settings count if this opens a relay room.</summary>
            public void Join(JoinOptions join, TSettings? settings = null)
            {
                using var memory = new Arena();
                RawJoinOptions raw = join.ToRaw(memory);
                Check(Native.ClientJoin(Id, &raw, memory.Put(settings)));
            }

            public void SetTuning(Tuning tuning)
            {
                RawTuning raw = tuning.ToRaw();
                Check(Native.ClientSetTuning(Id, &raw));
            }

            /// <summary>Needs a network in memory, or ClientOptions.SimulatedLink.</summary>
            public void SetLink(LinkConditions link)
            {
                RawLinkConditions raw = link.ToRaw();
                Check(Native.ClientSetLink(Id, &raw));
            }

            /// <summary>Switches feeds during play. Nothing resets.</summary>
            public void SetMode(Mode mode) => Check(Native.ClientSetMode(Id, mode));
            /// <summary>Frees the seats, and stays connected.</summary>
            public void Leave() => Check(Native.ClientLeave(Id));
            /// <summary>Closes the connection, and keeps the seats for Rejoin.</summary>
            public void Disconnect() => Check(Native.ClientDisconnect(Id));
            public void Rejoin(Base start = Base.Cheapest) => Check(Native.ClientRejoin(Id, start));
            /// <summary>A notice says when Rooms has the answer.</summary>
            public void ListLobbies() => Check(Native.ClientListLobbies(Id));
            public IReadOnlyList<RoomListing> Rooms() => ListRooms();
            /// <summary>Whose sight a state spectator gets.</summary>
            public void Follow(uint player) => Check(Native.ClientFollow(Id, player));
            /// <summary>For the room's creator, as is SwitchEveryone.</summary>
            public void Kick(uint player) => Check(Native.Kick(Id, player, null));
            public void SwitchEveryone(Mode mode) => Check(Native.SwitchEveryone(Id, mode));
            /// <summary>Changes one field of the frame feed's world, to show a desync being repaired.</summary>
            public void CorruptWorld() => Check(Native.ClientCorruptWorld(Id));
        }

        /// <summary>Plays what a server or a frame client recorded.</summary>
        public sealed class Replay : WorldSource
        {
            public Replay(Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile> game, string path)
            {
                using Compiled rules = game.Compile();
                using var memory = new Arena();
                ulong id;
                Check(Native.ReplayOpen(rules.Id, memory.Text(path), &id));
                Id = id;
                RawReplayInfo raw = RawReplayInfo.Empty;
                Check(Native.ReplayReadInfo(Id, &raw));
                Info = new ReplayInfo(raw);
            }

            public ReplayInfo Info { get; }

            public WorldCopy World() => Read(Which.Confirmed, Mode.Automatic)!;
            /// <summary>False at the end.</summary>
            public bool Step() => Check(Native.ReplayStep(Id));
            public void Seek(long tick) => Check(Native.ReplaySeek(Id, tick));

            /// <summary>Plays the whole file aside, against each hash in it.</summary>
            public Comparison Verify()
            {
                RawComparison raw = RawComparison.Empty;
                Check(Native.ReplayVerify(Id, &raw));
                var comparison = new Comparison(raw);
                GC.KeepAlive(this);
                return comparison;
            }
        }
    }
}
