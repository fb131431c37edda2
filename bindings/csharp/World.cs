using System;

namespace Netcore
{
    public abstract unsafe partial class Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile>
    {
        /// <summary>What Step and Referee change. Spawns and despawns take effect when they return.</summary>
        public readonly ref struct World
        {
            private readonly RawWorld* _raw;

            internal World(RawWorld* raw) => _raw = raw;

            public long Tick => _raw->Tick;
            public int TickRate => _raw->TickRate;
            public ref readonly TSettings Settings => ref *(TSettings*)_raw->Settings;
            public ref TShared Shared => ref *(TShared*)_raw->Shared;
            /// <summary>Sorted, and in the order of Entities.</summary>
            public ReadOnlySpan<EntityId> Ids => new(_raw->Entities.Ids, (int)_raw->Entities.Count);
            public Span<TEntity> Entities => new(_raw->Entities.Values, (int)_raw->Entities.Count);
            public Roster Players => new(_raw);
            /// <summary>A room that is not joinable refuses new players.</summary>
            public bool Joinable => _raw->Joinable != 0;

            /// <summary>The entity's place in Entities, or -1.</summary>
            public int IndexOf(EntityId id) => EntityId.Find(Ids, id);

            /// <summary>For a player, who then owns it, or for nobody.</summary>
            public EntityId Spawn(TEntity entity, uint player = 0)
            {
                ulong id;
                Errors.Check(Native.Spawn(_raw->Step, player, &entity, &id));
                return new EntityId(id);
            }

            /// <summary>False if the entity is gone or going already.</summary>
            public bool Despawn(EntityId id) => Errors.Check(Native.Despawn(_raw->Step, id.Bits));
            public void DespawnAll(uint player) => Errors.Check(Native.DespawnAll(_raw->Step, player));

            /// <summary>A presence needs PrivateEvents. It fires in step with the picture of its source.</summary>
            public void Emit(
                TEvent what, Delivery delivery = default, Presence? where = null, EntityId source = default)
            {
                RawPresence place = where.GetValueOrDefault().ToRaw();
                Errors.Check(Native.Emit(_raw->Step, &what, delivery, where is null ? null : &place, source.Bits));
            }

            /// <summary>For this room, tick and key. Clients can foresee those of Step.</summary>
            public Dice Dice(EntityId key = default)
            {
                ulong state;
                Errors.Check(Native.Dice(_raw->Step, key.Bits, &state));
                return new Dice(state);
            }

            /// <summary>Lag compensation: the entities that CanBeHit, as the player saw them.</summary>
            public ReadOnlySpan<TEntity> AsSeenBy(uint player, out ReadOnlySpan<EntityId> ids)
            {
                RawEntities seen;
                Errors.Check(Native.AsSeenBy(_raw->Step, player, &seen));
                ids = new ReadOnlySpan<EntityId>(seen.Ids, (int)seen.Count);
                return new ReadOnlySpan<TEntity>(seen.Values, (int)seen.Count);
            }

            public void SetJoinable(bool joinable)
            {
                _raw->Joinable = joinable ? (byte)1 : (byte)0;
                Errors.Check(Native.SetJoinable(_raw->Step, _raw->Joinable));
            }

            /// <summary>Makes clients show what this tick changes in one step.</summary>
            public void ChangeLevel() => Errors.Check(Native.ChangeLevel(_raw->Step));
            /// <summary>Makes this tick the room's last.</summary>
            public void Finish() => Errors.Check(Native.Finish(_raw->Step));
        }

        /// <summary>A world, for the hooks that only look.</summary>
        public readonly ref struct ReadOnlyWorld
        {
            private readonly World _world;

            internal ReadOnlyWorld(RawWorld* raw) => _world = new World(raw);

            public long Tick => _world.Tick;
            public int TickRate => _world.TickRate;
            public ref readonly TSettings Settings => ref _world.Settings;
            public ref readonly TShared Shared => ref _world.Shared;
            public ReadOnlySpan<EntityId> Ids => _world.Ids;
            public ReadOnlySpan<TEntity> Entities => _world.Entities;
            public Roster Players => _world.Players;
            public int IndexOf(EntityId id) => _world.IndexOf(id);
        }

        /// <summary>What the players did in one tick.</summary>
        public readonly ref struct Frame
        {
            private readonly RawFrame* _raw;
            private readonly ulong _step;

            internal Frame(RawFrame* raw, ulong step)
            {
                _raw = raw;
                _step = step;
            }

            public ReadOnlySpan<uint> Joins => new(_raw->Joins, (int)_raw->JoinCount);
            /// <summary>One for each join.</summary>
            public ReadOnlySpan<TProfile> Profiles => new(_raw->Profiles, (int)_raw->JoinCount);
            public ReadOnlySpan<uint> Leaves => new(_raw->Leaves, (int)_raw->LeaveCount);
            public ReadOnlySpan<TCommand> Commands => new(_raw->Commands, (int)_raw->CommandCount);
            /// <summary>One for each command; 0 is the server's program.</summary>
            public ReadOnlySpan<uint> Senders => new(_raw->Senders, (int)_raw->CommandCount);

            public ref readonly TInput Input(uint player)
            {
                void* held;
                Errors.Check(Native.Input(_step, player, &held, null));
                return ref *(TInput*)held;
            }

            /// <summary>What the player held a tick ago, for Presses.Since.</summary>
            public ref readonly TInput InputBefore(uint player)
            {
                void* before;
                Errors.Check(Native.Input(_step, player, null, &before));
                return ref *(TInput*)before;
            }
        }

        /// <summary>A world as it was when it was asked for. Asking for the same one again overwrites it.</summary>
        public sealed class WorldCopy
        {
            private EntityId[] _ids = Array.Empty<EntityId>();
            private TEntity[] _entities = Array.Empty<TEntity>();
            private Player[] _players = Array.Empty<Player>();
            private int _count;

            internal WorldCopy() { }

            public long Tick { get; private set; }
            public int TickRate { get; private set; }
            public bool Finished { get; private set; }
            public TSettings Settings { get; private set; }
            public TShared Shared { get; private set; }
            public ReadOnlySpan<EntityId> Ids => _ids.AsSpan(0, _count);
            public ReadOnlySpan<TEntity> Entities => _entities.AsSpan(0, _count);
            public ReadOnlySpan<Player> Players => _players;
            public int IndexOf(EntityId id) => EntityId.Find(Ids, id);

            internal void CopyFrom(RawWorld* raw)
            {
                var world = new World(raw);
                (Tick, TickRate, Finished) = (world.Tick, world.TickRate, raw->Finished != 0);
                (Settings, Shared, _count) = (world.Settings, world.Shared, world.Ids.Length);
                if (_ids.Length < _count) (_ids, _entities) = (new EntityId[_count * 2], new TEntity[_count * 2]);
                world.Ids.CopyTo(_ids);
                world.Entities.CopyTo(_entities);
                if (!world.Players.Equal(_players)) _players = world.Players.ToArray();
            }
        }
    }

    /// <summary>The players of a world, sorted by id.</summary>
    public readonly unsafe ref struct Roster
    {
        private readonly ReadOnlySpan<RawPlayer> _players;

        internal Roster(RawWorld* world) => _players = new(world->Players, (int)world->PlayerCount);

        public int Count => _players.Length;
        /// <summary>This makes a string for the name. IdAt and IsConnected allocate nothing.</summary>
        public Player this[int index] => new(_players[index]);
        public uint IdAt(int index) => _players[index].Id;
        public bool IsConnected(int index) => _players[index].Connected != 0;

        internal Player[] ToArray()
        {
            var players = new Player[Count];
            for (int index = 0; index < Count; index++) players[index] = this[index];
            return players;
        }

        internal bool Equal(Player[] others)
        {
            bool same = others.Length == Count;
            for (int index = 0; same && index < Count; index++)
            {
                Player other = others[index];
                same = other.Id == IdAt(index) && other.Connected == IsConnected(index) &&
                    Utf8.Same(_players[index].Name, other.Name);
            }
            return same;
        }
    }
}
