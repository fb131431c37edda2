using System.Collections.Generic;

namespace Netcore
{
    public static class Clock
    {
        /// <summary>In nanoseconds, as Update takes it.</summary>
        public static long Now => Native.Now();
    }

    /// <summary>For tests and for playing alone. Time on it is whatever Update is told.</summary>
    public sealed unsafe class MemoryNetwork : NativeObject
    {
        public MemoryNetwork(ulong seed = 1)
        {
            ulong id;
            Check(Native.NetworkCreate(seed, &id));
            Id = id;
        }
    }

    /// <summary>While it is updated, it asks the local networks for discoverable servers.</summary>
    public sealed unsafe class Discovery : NativeObject
    {
        public Discovery()
        {
            ulong id;
            Check(Native.DiscoveryCreate(&id));
            Id = id;
        }

        public void Update() => Check(Native.Update(Id, Clock.Now));

        public IReadOnlyList<FoundServer> Servers()
        {
            var servers = new List<FoundServer>();
            RawFoundServer raw = RawFoundServer.Empty;
            while (Check(Native.DiscoveryServer(Id, (uint)servers.Count, &raw))) servers.Add(new FoundServer(raw));
            return servers;
        }
    }
}
