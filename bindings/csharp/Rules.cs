using System;
using System.Runtime.InteropServices;

namespace Netcore
{
    /// <summary>All of a game that does not depend on its types. Derive from Game.</summary>
    public abstract unsafe class Rules
    {
        // Native code calls only these static methods of a class that is not generic, as compiling ahead of time needs.
        private static readonly StepHook s_step = OnStep, s_referee = OnReferee;
        private static readonly TestHook s_valid = OnValid, s_canBeHit = OnCanBeHit;
        private static readonly AskHook s_allows = OnAllows, s_predicts = OnPredicts;
        private static readonly PresenceHook s_presence = OnPresence;
        private static readonly VisibilityHook s_visibility = OnVisibility;
        private static readonly CoastHook s_coast = OnCoast;
        private static readonly BlendHook s_blend = OnBlend;
        private static readonly ReleaseHook s_release = OnRelease;

        private protected Rules(string name, uint version) => (Name, Version) = (name, version);

        internal enum Hook { Referee, Valid, Allows, Presence, Visibility, Coast, Blend, Predicts, CanBeHit }

        public string Name { get; }
        public uint Version { get; }

        /// <summary>Of what each machine loads for itself. A client with another is refused.</summary>
        protected virtual ulong AssetsHash => 0;
        /// <summary>The seconds that lag compensation goes back at most, up to 1; 0 stands for 0.5.</summary>
        protected virtual double MaxRewind => 0;
        /// <summary>A longer jump in presence is not smoothed; 0 for no limit.</summary>
        protected virtual double SnapDistance => 0;
        /// <summary>With Coast: send a change of course without the position that follows.</summary>
        protected virtual bool SendTurns => false;
        /// <summary>Whether the rules emit an event with a presence.</summary>
        protected virtual bool PrivateEvents => false;

        /// <summary>What is made from the result keeps these rules alive.</summary>
        internal Compiled Compile() => new(this);

        private protected abstract void DescribeTypes(ref RawRules rules, Arena memory);
        private protected abstract bool Has(Hook hook);
        private protected abstract void RunStep(RawWorld* world, RawFrame* frame, bool refereeing);
        private protected abstract bool RunTest(Hook hook, void* value);
        private protected abstract bool RunAsk(Hook hook, RawWorld* world, uint player, void* value);
        private protected abstract Presence RunPresence(void* entity, void* settings);
        private protected abstract Visibility RunVisibility(RawWorld* world, Viewer viewer, Presence at, EntityId id);
        private protected abstract void RunCoast(RawEntities* entities, void* settings);
        private protected abstract void RunBlend(void* from, void* to, float share);

        private static Rules Of(void* user) => (Rules)GCHandle.FromIntPtr((IntPtr)user).Target;
        private static byte Byte(bool value) => value ? (byte)1 : (byte)0;

        [MonoPInvokeCallback(typeof(StepHook))]
        private static Result OnStep(void* user, RawWorld* world, RawFrame* frame)
        {
            try { Of(user).RunStep(world, frame, false); } catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        [MonoPInvokeCallback(typeof(StepHook))]
        private static Result OnReferee(void* user, RawWorld* world, RawFrame* frame)
        {
            try { Of(user).RunStep(world, frame, true); } catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        [MonoPInvokeCallback(typeof(TestHook))]
        private static Result OnValid(void* user, void* input, byte* answer) => Test(Hook.Valid, user, input, answer);

        [MonoPInvokeCallback(typeof(TestHook))]
        private static Result OnCanBeHit(void* user, void* entity, byte* answer) =>
            Test(Hook.CanBeHit, user, entity, answer);

        [MonoPInvokeCallback(typeof(AskHook))]
        private static Result OnAllows(void* user, RawWorld* world, uint player, void* command, byte* answer) =>
            Ask(Hook.Allows, user, world, player, command, answer);

        [MonoPInvokeCallback(typeof(AskHook))]
        private static Result OnPredicts(void* user, RawWorld* world, uint player, void* entity, byte* answer) =>
            Ask(Hook.Predicts, user, world, player, entity, answer);

        private static Result Test(Hook hook, void* user, void* value, byte* answer)
        {
            try { *answer = Byte(Of(user).RunTest(hook, value)); }
            catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        private static Result Ask(Hook hook, void* user, RawWorld* world, uint player, void* value, byte* answer)
        {
            try { *answer = Byte(Of(user).RunAsk(hook, world, player, value)); }
            catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        [MonoPInvokeCallback(typeof(PresenceHook))]
        private static Result OnPresence(void* user, void* entity, void* settings, RawPresence* answer)
        {
            try { *answer = Of(user).RunPresence(entity, settings).ToRaw(); }
            catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        [MonoPInvokeCallback(typeof(VisibilityHook))]
        private static Result OnVisibility(
            void* user, RawWorld* world, RawViewer* viewer, RawPresence* subject, ulong entity, Visibility* answer)
        {
            try { *answer = Of(user).RunVisibility(world, new Viewer(viewer), new Presence(*subject), new(entity)); }
            catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        [MonoPInvokeCallback(typeof(CoastHook))]
        private static Result OnCoast(void* user, RawEntities* entities, void* settings)
        {
            try { Of(user).RunCoast(entities, settings); } catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        [MonoPInvokeCallback(typeof(BlendHook))]
        private static Result OnBlend(void* user, void* from, void* to, float share)
        {
            try { Of(user).RunBlend(from, to, share); } catch (Exception error) { return Errors.Hold(error); }
            return Result.Ok;
        }

        [MonoPInvokeCallback(typeof(ReleaseHook))]
        private static void OnRelease(void* user) => GCHandle.FromIntPtr((IntPtr)user).Free();

        private IntPtr Optional<T>(Hook hook, T callback) =>
            Has(hook) ? Marshal.GetFunctionPointerForDelegate(callback) : IntPtr.Zero;

        private RawRules ToRaw(Arena memory)
        {
            RawRules raw = RawRules.Empty;
            raw.Name = memory.Text(Name);
            raw.Version = Version;
            DescribeTypes(ref raw, memory);
            raw.Step = Marshal.GetFunctionPointerForDelegate(s_step);
            raw.Referee = Optional(Hook.Referee, s_referee);
            raw.Valid = Optional(Hook.Valid, s_valid);
            raw.Allows = Optional(Hook.Allows, s_allows);
            raw.Presence = Optional(Hook.Presence, s_presence);
            raw.Visibility = Optional(Hook.Visibility, s_visibility);
            raw.Coast = Optional(Hook.Coast, s_coast);
            raw.Blend = Optional(Hook.Blend, s_blend);
            raw.Predicts = Optional(Hook.Predicts, s_predicts);
            raw.CanBeHit = Optional(Hook.CanBeHit, s_canBeHit);
            raw.Release = Marshal.GetFunctionPointerForDelegate(s_release);
            (raw.AssetsHash, raw.MaxRewind, raw.SnapDistance) = (AssetsHash, MaxRewind, SnapDistance);
            (raw.SendTurns, raw.PrivateEvents) = (Byte(SendTurns), Byte(PrivateEvents));
            return raw;
        }

        internal sealed class Compiled : NativeObject
        {
            public Compiled(Rules rules)
            {
                using var memory = new Arena();
                RawRules raw = rules.ToRaw(memory);
                var pin = GCHandle.Alloc(rules);
                raw.User = (void*)GCHandle.ToIntPtr(pin);
                ulong id;
                Result result = Native.GameCreate(&raw, &id);
                if (result != Result.Ok) pin.Free();
                Check(result);
                Id = id;
            }
        }
    }

    /// <summary>One state client, as a game's visibility rule sees it.</summary>
    public readonly unsafe ref struct Viewer
    {
        private readonly RawViewer* _raw;

        internal Viewer(RawViewer* raw) => _raw = raw;

        public ReadOnlySpan<uint> Players => new(_raw->Players, (int)_raw->PlayerCount);
        public bool Spectator => _raw->Spectator != 0;
        public int EyeCount => (int)_raw->EyeCount;
        public Presence Eye(int index) => new(new ReadOnlySpan<RawPresence>(_raw->Eyes, EyeCount)[index]);
    }

    // Unity's and Mono's compilers know this attribute by its name.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
