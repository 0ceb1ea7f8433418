package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.Host;
import dev.weir.emulator.nic.StreamHandle;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The counters of the simulated packets at one engine time.
 *
 * @param streams in the order of the list that was read
 * @param rateLimitsBps the rate that the controller of each stream allows
 * @param ports by {@link PortTable} index
 */
record CounterSnapshot(
        long timePs,
        List<Amounts<StreamCounter>> streams,
        List<Double> rateLimitsBps,
        List<Amounts<PortCounter>> ports,
        long ackCount) {

    static CounterSnapshot takeSnapshot(long nowPs, List<StreamHandle> streams, PortTable ports, List<Host> hosts) {
        return new CounterSnapshot(
                nowPs,
                streams.stream()
                        .map(stream -> StreamCounter.readAll(stream, nowPs))
                        .toList(),
                streams.stream().map(StreamHandle::getRateLimitBps).toList(),
                IntStream.range(0, ports.getPortCount())
                        .mapToObj(index -> PortCounter.readAll(ports.getPort(index), nowPs))
                        .toList(),
                hosts.stream().mapToLong(host -> host.ackPacketCount).sum());
    }

    /** Returns the mean goodput of a stream since {@code start}, in bytes per picosecond. */
    double computeStreamRate(CounterSnapshot start, int streamIndex) {
        return (streams.get(streamIndex).getValue(StreamCounter.DELIVERED_BYTES)
                        - start.streams.get(streamIndex).getValue(StreamCounter.DELIVERED_BYTES))
                / (timePs - start.timePs);
    }

    /** Returns the mean wire rate of a port since {@code start}, in bytes per picosecond. */
    double computePortRate(CounterSnapshot start, int portIndex) {
        return (ports.get(portIndex).getValue(PortCounter.SENT_BYTES)
                        - start.ports.get(portIndex).getValue(PortCounter.SENT_BYTES))
                / (timePs - start.timePs);
    }
}
