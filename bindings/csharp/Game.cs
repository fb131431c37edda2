using System;

namespace Netcore
{
    /// <summary>A game with no settings, commands, events or profiles.</summary>
    public abstract class Game<TInput, TEntity, TShared> : Game<TInput, TEntity, TShared, None, None, None, None>
        where TInput : unmanaged, IValue where TEntity : unmanaged, IValue where TShared : unmanaged, IValue
    {
        protected Game(string name, uint version = 1) : base(name, version) { }
    }

    /// <summary>
    /// A game's rules. Only Step is required; a hook counts once it is overridden. All that changes must live in the
    /// world. What a hook throws is thrown again, with its stack, by the call that ran the hook.
    /// </summary>
    public abstract unsafe partial class Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile> : Rules
        where TInput : unmanaged, IValue where TEntity : unmanaged, IValue where TShared : unmanaged, IValue
        where TSettings : unmanaged, IValue where TCommand : unmanaged, IValue where TEvent : unmanaged, IValue
        where TProfile : unmanaged, IValue
    {
        protected Game(string name, uint version = 1) : base(name, version) { }

        private delegate void StepMethod(World world, Frame frame);
        private delegate bool TestMethod<T>(in T value);
        private delegate bool AskMethod<T>(ReadOnlyWorld world, uint player, in T value);
        private delegate Presence PresenceMethod(in TEntity entity, in TSettings settings);
        private delegate Visibility VisibilityMethod(ReadOnlyWorld world, Viewer viewer, Presence subject, EntityId id);
        private delegate void CoastMethod(ref TEntity entity, in TSettings settings);
        private delegate TEntity BlendMethod(in TEntity start, in TEntity target, float share);

        /// <summary>Runs everywhere, also in prediction. It must be deterministic.</summary>
        protected abstract void Step(World world, Frame frame);
        /// <summary>Runs after Step, only where the whole world is confirmed.</summary>
        protected virtual void Referee(World world, Frame frame) { }
        /// <summary>An input that fails is never applied.</summary>
        protected virtual bool Valid(in TInput input) => true;
        protected virtual bool Allows(ReadOnlyWorld world, uint player, in TCommand command) => true;
        /// <summary>Without it, everyone sees everything.</summary>
        protected virtual Presence PresenceOf(in TEntity entity, in TSettings settings) => default;
        /// <summary>For line of sight. An event has the default id.</summary>
        protected virtual Visibility VisibilityOf(ReadOnlyWorld world, Viewer viewer, Presence subject, EntityId id) =>
            Visibility.Normal;
        /// <summary>One tick of motion that needs no news.</summary>
        protected virtual void Coast(ref TEntity entity, in TSettings settings) { }
        /// <summary>Without it, the view blends each field by its type.</summary>
        protected virtual TEntity Blend(in TEntity start, in TEntity target, float share) => target;
        /// <summary>Whether to draw an entity in the present, as that player's own are.</summary>
        protected virtual bool Predicts(ReadOnlyWorld world, uint player, in TEntity entity) => false;
        /// <summary>What AsSeenBy rewinds.</summary>
        protected virtual bool CanBeHit(in TEntity entity) => false;

        private protected override void DescribeTypes(ref RawRules rules, Arena memory)
        {
            rules.Input = Fields.Of<TInput>(memory);
            rules.Entity = Fields.Of<TEntity>(memory);
            rules.Shared = Fields.Of<TShared>(memory);
            rules.Settings = Fields.Of<TSettings>(memory);
            rules.Command = Fields.Of<TCommand>(memory);
            rules.Event = Fields.Of<TEvent>(memory);
            rules.Profile = Fields.Of<TProfile>(memory);
        }

        private protected override bool Has(Hook hook)
        {
            Delegate method = hook switch
            {
                Hook.Referee => new StepMethod(Referee),
                Hook.Valid => new TestMethod<TInput>(Valid),
                Hook.Allows => new AskMethod<TCommand>(Allows),
                Hook.Presence => new PresenceMethod(PresenceOf),
                Hook.Visibility => new VisibilityMethod(VisibilityOf),
                Hook.Coast => new CoastMethod(Coast),
                Hook.Blend => new BlendMethod(Blend),
                Hook.Predicts => new AskMethod<TEntity>(Predicts),
                _ => new TestMethod<TEntity>(CanBeHit),
            };
            return method.Method.DeclaringType !=
                typeof(Game<TInput, TEntity, TShared, TSettings, TCommand, TEvent, TProfile>);
        }

        private protected override void RunStep(RawWorld* world, RawFrame* frame, bool refereeing)
        {
            if (refereeing) Referee(new World(world), new Frame(frame, world->Step));
            else Step(new World(world), new Frame(frame, world->Step));
        }

        private protected override bool RunTest(Hook hook, void* value) =>
            hook == Hook.Valid ? Valid(*(TInput*)value) : CanBeHit(*(TEntity*)value);

        private protected override bool RunAsk(Hook hook, RawWorld* world, uint player, void* value) =>
            hook == Hook.Allows
                ? Allows(new ReadOnlyWorld(world), player, *(TCommand*)value)
                : Predicts(new ReadOnlyWorld(world), player, *(TEntity*)value);

        private protected override Presence RunPresence(void* entity, void* settings) =>
            PresenceOf(*(TEntity*)entity, *(TSettings*)settings);

        private protected override Visibility RunVisibility(RawWorld* world, Viewer viewer, Presence at, EntityId id) =>
            VisibilityOf(new ReadOnlyWorld(world), viewer, at, id);

        private protected override void RunCoast(RawEntities* entities, void* settings)
        {
            foreach (ref TEntity entity in new Span<TEntity>(entities->Values, (int)entities->Count))
                Coast(ref entity, *(TSettings*)settings);
        }

        private protected override void RunBlend(void* from, void* to, float share) =>
            *(TEntity*)to = Blend(*(TEntity*)from, *(TEntity*)to, share);
    }
}
