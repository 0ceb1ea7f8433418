package dev.weir.replay.recovery;

import dev.weir.spi.LinkLayer;
import dev.weir.spi.trace.Address;
import dev.weir.spi.trace.TraceListener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Recovers the messages that applications posted from the packets of one or more capture files. */
public final class MessageRecovery {

    private final List<CaptureFileState> files = new ArrayList<>();

    public MessageRecovery() {}

    /** Returns the listener for one file. Files may overlap, and their clocks need not agree. */
    public TraceListener addFile(String name) {
        if (!files.isEmpty()) files.getLast().finishFile();
        CaptureFileState file = new CaptureFileState(name);
        files.add(file);
        return file;
    }

    /** Returns the recovered capture. No packet may be added afterwards. */
    public Capture buildCapture() {
        files.forEach(CaptureFileState::finishFile);
        // Makes the result independent of the order of the file arguments.
        files.sort(Comparator.comparingLong(file -> file.firstNs));
        List<QpDirection> directions = CaptureFileMerger.mergeFiles(files);
        ConnectionMatcher.matchDirections(directions, /* clocksAligned= */ true);
        PacketCounts counts = new PacketCounts();
        long duplicateCount = 0;

        for (QpDirection direction : directions) {
            counts.combineWith(direction.counts, Long::sum);
            duplicateCount += direction.duplicateCount;
        }
        long peakRateBps = 0;
        Map<Address, Long> linkRatesBps = new HashMap<>();
        for (CaptureFileState file : files) {
            for (Map.Entry<QpDirectionTable.SenderKey, SenderRateMeter> sender :
                    file.directionTable.rateMetersBySender.entrySet()) {
                peakRateBps = Math.max(peakRateBps, sender.getValue().getPeakPayloadBps());
                sender.getValue()
                        .estimateLinkBps()
                        .ifPresent(rateBps -> linkRatesBps.merge(sender.getKey().address(), rateBps, Math::max));
            }
        }
        long rdmaPacketCount = sumOverFiles(file -> file.rdmaPacketCount);
        long firstNs = rdmaPacketCount == 0 ? 0 : Long.MAX_VALUE;
        long lastNs = rdmaPacketCount == 0 ? 0 : Long.MIN_VALUE;
        for (CaptureFileState file : files) {
            if (file.rdmaPacketCount == 0) continue;
            firstNs = Math.min(firstNs, file.clock.correctTimeNs(file.firstNs));
            lastNs = Math.max(lastNs, file.clock.correctTimeNs(file.lastNs));
        }
        Map<String, Long> excludedPacketCounts = mergeCounts(file -> file.excludedPacketCounts);
        List<String> warnings = collectWarnings();
        if (directions.stream().anyMatch(direction -> !direction.hasPsns)) {
            warnings.add(
                    "There are no sequence numbers, so gaps cannot be known. Nothing in the log indicates a"
                            + " retransmission, but packets that the capture missed are not counted. Add the PSN to the export.");
        }
        FlowExtractor extractor =
                new FlowExtractor(excludedPacketCounts, warnings, new InferenceBudget(rdmaPacketCount));
        List<RecoveredFlow> flows = extractor.extractFlows(directions);
        LinkLayer link =
                2 * sumOverFiles(file -> file.infinibandPacketCount) > rdmaPacketCount ? LinkLayer.IB : LinkLayer.ROCE;
        ReceiveRateBound.raiseRates(linkRatesBps, flows, link);
        List<Capture.SourceFile> sourceFiles = new ArrayList<>();
        long captureStartNs = firstNs;
        List<ObservedLinks.MonitoredFile> links = new ArrayList<>();
        for (CaptureFileState file : files) {
            sourceFiles.add(new Capture.SourceFile(
                    file.name, file.frameCount, file.sharedPacketCount, file.clock, file.backwardStepCount));
            links.add(new ObservedLinks.MonitoredFile(
                    file.name, file.linkMonitor, timeNs -> file.clock.correctTimeNs(timeNs) - captureStartNs));
        }
        return new Capture(
                sumOverFiles(file -> file.frameCount),
                rdmaPacketCount,
                duplicateCount,
                counts.ackCount,
                counts.markedCount,
                counts.notificationCount,
                firstNs,
                lastNs - firstNs,
                link,
                files.stream().anyMatch(file -> file.vlanTagged),
                peakRateBps,
                Map.copyOf(linkRatesBps),
                flows,
                0,
                List.copyOf(sourceFiles),
                ObservedLinks.createAtEstimatedRate(links, linkRatesBps.values()),
                List.copyOf(extractor.failures),
                Collections.unmodifiableMap(mergeCounts(file -> file.otherFrameCounts)),
                Collections.unmodifiableMap(excludedPacketCounts),
                List.copyOf(warnings));
    }

    private long sumOverFiles(ToLongFunction<CaptureFileState> counter) {
        return files.stream().mapToLong(counter).sum();
    }

    private Map<String, Long> mergeCounts(Function<CaptureFileState, Map<String, long[]>> counts) {
        Map<String, Long> totals = new TreeMap<>();
        for (CaptureFileState file : files)
            counts.apply(file).forEach((kind, count) -> totals.merge(kind, count[0], Long::sum));
        return totals;
    }

    private List<String> collectWarnings() {
        List<String> warnings = new ArrayList<>();
        for (CaptureFileState file : files) {
            for (String warning : file.warnings) warnings.add(files.size() == 1 ? warning : file.name + ": " + warning);
        }
        return warnings;
    }
}
